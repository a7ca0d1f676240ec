from patternsieve.core.experiments.job import job
from patternsieve.core.experiments.warmup import warm_up

if __name__ == "__main__":
    with job(snakemake.log[0]):
        for method, on_graphs in snakemake.params.methods:
            warm_up(method, on_graphs)
