from snakemake.script import snakemake

from patternsieve.core.experiments.prepare import filter_chromosome
from patternsieve.core.messages import job_log

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        filter_chromosome(
            snakemake.params.spec,
            int(snakemake.wildcards.number),
            snakemake.input.downloads,
            snakemake.output[0],
        )
