from snakemake.script import snakemake

from patternsieve.core.experiments.warmup import warm_up
from patternsieve.core.messages import job_log

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        for method, on_graphs in snakemake.params.methods:
            warm_up(method, on_graphs)
