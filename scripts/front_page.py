from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.report.front_page import write_front_page

    inputs = snakemake.input
    write_front_page(
        snakemake.output[0],
        snakemake.params.scale,
        datasets=inputs.datasets,
        pages=inputs.pages,
        figures=inputs.figures,
        claims=inputs.get("claims"),
        table_1=inputs.get("table_1"),
    )
