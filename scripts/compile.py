from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.experiments.warmup import warm_up

    for method, on_graphs in snakemake.params.methods:
        warm_up(method, on_graphs)
