from patternsieve.core.experiments.job import job
from patternsieve.core.experiments.planting import plant
from patternsieve.core.experiments.sweeps import Point

if __name__ == "__main__":
    with job(snakemake.log[0]):
        points = [Point(*values) for values in snakemake.params.points]
        plant(points, snakemake.params.replicates, snakemake.params.seed, snakemake.output[0])
