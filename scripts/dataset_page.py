from patternsieve.core.experiments.job import job
from patternsieve.core.report.dataset_page import write_dataset_page

if __name__ == "__main__":
    with job(snakemake.log[0]):
        write_dataset_page(
            snakemake.input.dataset,
            snakemake.input.archive,
            snakemake.input.results,
            snakemake.output[0],
        )
