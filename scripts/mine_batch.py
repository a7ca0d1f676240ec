from patternsieve.core.experiments.job import job
from patternsieve.core.experiments.sweep_trials import run_on_batch
from patternsieve.core.experiments.trials import Trial

if __name__ == "__main__":
    with job(snakemake.log[0]):
        trial = Trial(
            **snakemake.params.trial, threads=snakemake.threads, gpu=snakemake.resources.gpu
        )
        run_on_batch(trial, snakemake.input.batch, snakemake.output.table)
