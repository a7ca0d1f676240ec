from snakemake.script import snakemake

from patternsieve.core.experiments.prepare import prepare
from patternsieve.core.messages import job_log

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        prepare(
            snakemake.params.spec,
            snakemake.input.downloads,
            snakemake.input.chromosomes,
            snakemake.output.archive,
            snakemake.output.dataset,
        )
