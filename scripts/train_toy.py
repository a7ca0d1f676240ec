from snakemake.script import snakemake

from patternsieve.core.experiments.toy import train_toy
from patternsieve.core.messages import job_log

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        train_toy(snakemake.params.seed, snakemake.output[0])
