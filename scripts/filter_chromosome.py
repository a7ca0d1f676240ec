from patternsieve.core.experiments.job import job
from patternsieve.core.experiments.prepare import filter_chromosome

if __name__ == "__main__":
    with job(snakemake.log[0]):
        filter_chromosome(
            snakemake.params.spec,
            int(snakemake.wildcards.number),
            snakemake.input.downloads,
            snakemake.output[0],
        )
