from patternsieve.core.experiments.job import job
from patternsieve.core.report.exhibit import make_figure

if __name__ == "__main__":
    with job(snakemake.log[0]):
        make_figure(
            snakemake.wildcards.figure, snakemake.input, snakemake.params.scale, **snakemake.output
        )
