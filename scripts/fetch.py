from patternsieve.core.experiments.downloads import fetch_and_record
from patternsieve.core.experiments.job import job

if __name__ == "__main__":
    with job(snakemake.log[0]):
        record, config = snakemake.output[0], snakemake.config
        fetch_and_record(
            snakemake.wildcards.file,
            config["files"],
            record.removesuffix(".json"),
            record,
            mirror=config["mirror"],
            accept_terms=config["accept_terms"],
        )
