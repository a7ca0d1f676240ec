from patternsieve.core.experiments.job import job
from patternsieve.core.experiments.trials import Trial, run_on_dataset

if __name__ == "__main__":
    with job(snakemake.log[0]):
        trial = Trial(
            **snakemake.params.trial, threads=snakemake.threads, gpu=snakemake.resources.gpu
        )
        run_on_dataset(
            trial, snakemake.input.archive, snakemake.input.dataset, snakemake.output.table
        )
