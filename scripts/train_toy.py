from patternsieve.core.experiments.job import job
from patternsieve.core.experiments.toy import train_toy

if __name__ == "__main__":
    with job(snakemake.log[0]):
        train_toy(snakemake.params.seed, snakemake.output[0])
