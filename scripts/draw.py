from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.report.exhibit import make_figure

    make_figure(
        snakemake.wildcards.figure, snakemake.input, snakemake.params.scale, **snakemake.output
    )
