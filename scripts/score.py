from snakemake.script import snakemake

from patternsieve.core.experiments.scores import score_sweep
from patternsieve.core.messages import job_log

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        score_sweep(snakemake.params.results, snakemake.output[0])
