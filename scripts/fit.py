from patternsieve.core.experiments.job import job

if __name__ == "__main__":  # a spawned child imports this script again
    with job(snakemake.log[0]):
        from patternsieve.core.experiments.trials import Trial, run_on_dataset

        trial = Trial(
            **snakemake.params.trial, threads=snakemake.threads, gpu=snakemake.resources.gpu
        )
        run_on_dataset(
            trial, snakemake.input.archive, snakemake.input.dataset, snakemake.output.table
        )
