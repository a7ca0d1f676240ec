from snakemake.script import snakemake

from patternsieve.core.messages import job_log
from patternsieve.core.report.front_page import write_front_page

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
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
