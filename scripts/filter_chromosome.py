from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.experiments.prepare import filter_chromosome

    filter_chromosome(
        snakemake.params.spec,
        int(snakemake.wildcards.number),
        snakemake.input.downloads,
        snakemake.output[0],
    )
