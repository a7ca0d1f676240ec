from snakemake.script import snakemake

from patternsieve.core.messages import job_log
from patternsieve.core.report.exhibit import make_figure

if __name__ == "__main__":
    with job_log(snakemake.log[0]):
        make_figure(
            snakemake.wildcards.figure, snakemake.input, snakemake.params.scale, **snakemake.output
        )
