from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.experiments.scores import score_sweep

    score_sweep(snakemake.params.results, snakemake.output[0])
