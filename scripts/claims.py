from snakemake.script import snakemake

from patternsieve.core.messages import job_log
from patternsieve.core.report.claims import write_claims

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        write_claims(snakemake.input.published, snakemake.input.tables, **snakemake.output)
