from snakemake.script import snakemake

from patternsieve.core.experiments.sweep_trials import run_on_batch
from patternsieve.core.experiments.trials import Trial
from patternsieve.core.messages import job_log

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        trial = Trial(
            **snakemake.params.trial, threads=snakemake.threads, gpu=snakemake.resources.gpu
        )
        run_on_batch(trial, snakemake.input.batch, snakemake.output.table)
