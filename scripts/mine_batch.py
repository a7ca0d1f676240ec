from patternsieve.core.experiments.job import job

if __name__ == "__main__":  # a spawned child imports this script again
    with job(snakemake.log[0]):
        from patternsieve.core.experiments.sweep_trials import run_on_batch
        from patternsieve.core.experiments.trials import Trial

        trial = Trial(
            **snakemake.params.trial, threads=snakemake.threads, gpu=snakemake.resources.gpu
        )
        run_on_batch(trial, snakemake.input.batch, snakemake.output.table)
