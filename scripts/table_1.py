from patternsieve.core.experiments.job import job
from patternsieve.core.report.table_1 import write_table_1

if __name__ == "__main__":
    with job(snakemake.log[0]):
        write_table_1(snakemake.input[0], **snakemake.output)
