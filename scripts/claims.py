from patternsieve.core.experiments.job import job
from patternsieve.core.report.claims import write_claims

if __name__ == "__main__":
    with job(snakemake.log[0]):
        write_claims(snakemake.input.published, snakemake.input.tables, **snakemake.output)
