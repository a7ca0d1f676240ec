from patternsieve.core.experiments.job import job
from patternsieve.core.experiments.prepare import prepare

if __name__ == "__main__":
    with job(snakemake.log[0]):
        prepare(
            snakemake.params.spec,
            snakemake.input.downloads,
            snakemake.input.chromosomes,
            snakemake.output.archive,
            snakemake.output.dataset,
        )
