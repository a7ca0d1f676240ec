from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.experiments.prepare import prepare

    prepare(
        snakemake.params.spec,
        snakemake.input.downloads,
        snakemake.input.chromosomes,
        snakemake.output.archive,
        snakemake.output.dataset,
    )
