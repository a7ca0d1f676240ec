from snakemake.script import snakemake

from patternsieve.core.messages import job_log
from patternsieve.core.report.dataset_page import write_dataset_page

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        write_dataset_page(
            snakemake.input.dataset,
            snakemake.input.archive,
            snakemake.input.results,
            snakemake.output[0],
        )
