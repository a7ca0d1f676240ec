from snakemake.script import snakemake

from patternsieve.core.experiments.planting import plant
from patternsieve.core.experiments.sweeps import Point
from patternsieve.core.messages import job_log

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        points = [Point(*values) for values in snakemake.params.points]
        plant(points, snakemake.params.replicates, snakemake.params.seed, snakemake.output[0])
