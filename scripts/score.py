from patternsieve.core.experiments.job import job
from patternsieve.core.experiments.scores import score_sweep

if __name__ == "__main__":
    with job(snakemake.log[0]):
        score_sweep(snakemake.params.results, snakemake.output[0])
