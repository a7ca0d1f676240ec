from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.report.table_1 import write_table_1

    write_table_1(snakemake.input[0], **snakemake.output)
