from patternsieve.core.experiments.job import job

if __name__ == "__main__":  # a spawned child imports this script again
    with job(snakemake.log[0]):
        from patternsieve.core.experiments.error_rates import estimate_error_rates
        from patternsieve.core.experiments.trials import Trial

        trial = Trial(
            **snakemake.params.trial, threads=snakemake.threads, gpu=snakemake.resources.gpu
        )
        estimate_error_rates(
            trial,
            snakemake.params.permutations,
            snakemake.params.fresh_permutations,
            snakemake.input.archive,
            snakemake.input.dataset,
            snakemake.output[0],
        )
