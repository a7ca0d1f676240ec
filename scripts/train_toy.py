from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.experiments.toy import train_toy

    train_toy(snakemake.params.seed, snakemake.output[0])
