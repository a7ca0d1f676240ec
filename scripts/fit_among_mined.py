from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.experiments.joined import run_among_mined
    from patternsieve.core.experiments.trials import Trial

    trial = Trial(**snakemake.params.trial, threads=snakemake.threads, gpu=snakemake.resources.gpu)
    run_among_mined(
        trial,
        snakemake.input.mined,
        snakemake.input.archive,
        snakemake.input.dataset,
        snakemake.output.table,
    )
