from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.report.claims import write_claims

    write_claims(snakemake.input.published, snakemake.input.tables, **snakemake.output)
