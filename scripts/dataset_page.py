from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.report.dataset_page import write_dataset_page

    write_dataset_page(
        snakemake.input.dataset,
        snakemake.input.archive,
        snakemake.input.results,
        snakemake.output[0],
    )
