from patternsieve.core.experiments.job import job

with job(snakemake.log[0]):
    from patternsieve.core.experiments.downloads import fetch_and_record

    record, config = snakemake.output[0], snakemake.config
    fetch_and_record(
        snakemake.wildcards.file,
        config["files"],
        record.removesuffix(".json"),
        record,
        mirror=config["mirror"],
        accept_terms=config["accept_terms"],
    )
