from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.experiments.planting import plant
    from patternsieve.core.experiments.sweeps import Point

    points = [Point(*values) for values in snakemake.params.points]
    plant(points, snakemake.params.replicates, snakemake.params.seed, snakemake.output[0])
