rule fetch:
    """Take a file from the mirror or its public addresses. Local, for the network's sake.

    The file itself is no declared output, or Snakemake would delete it before each new attempt.
    """
    output:
        f"{RESULTS}/downloads/{{file}}.json",
    log:
        f"{RESULTS}/logs/fetch/{{file}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fetch/{{file}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **holding(no_size),
    params:
        entry=lambda wildcards: config["files"][wildcards.file],
    script:
        "../../scripts/fetch.py"


rule filter_chromosome:
    """Read the wanted variants of one chromosome."""
    input:
        downloads=chromosome_downloads,
        files=lambda wildcards: local_files(spec(wildcards.dataset)),
    output:
        f"{RESULTS}/data/{{dataset}}/chromosome-{{number}}.npz",
    log:
        f"{RESULTS}/logs/filter_chromosome/{{dataset}}/{{number}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/filter_chromosome/{{dataset}}/{{number}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **holding(source_size),
    params:
        spec=lambda wildcards: spec(wildcards.dataset),
        code=code("experiments.prepare"),
    script:
        "../../scripts/filter_chromosome.py"


rule prepare:
    """Read, generate or merge a dataset, with its labels and covariates."""
    input:
        downloads=lambda wildcards: download_records(wildcards.dataset),
        chromosomes=chromosome_archives,
        files=lambda wildcards: local_files(spec(wildcards.dataset)),
    output:
        archive=f"{RESULTS}/data/{{dataset}}.npz",
        dataset=f"{RESULTS}/data/{{dataset}}.json",
    log:
        f"{RESULTS}/logs/prepare/{{dataset}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/prepare/{{dataset}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **holding(source_size),
    params:
        spec=lambda wildcards: spec(wildcards.dataset),
        code=code("experiments.prepare"),
    script:
        "../../scripts/prepare.py"


rule plant:
    """Generate a batch of a sweep's datasets."""
    output:
        directory(f"{RESULTS}/sweeps/{{sweep}}/data/{{batch}}"),
    log:
        f"{RESULTS}/logs/plant/{{sweep}}/{{batch}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/plant/{{sweep}}/{{batch}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **holding(batch_size),
    params:
        points=lambda wildcards: [list(point) for point in batch_points(wildcards)],
        replicates=lambda wildcards: config["sweeps"][wildcards.sweep]["replicates"],
        seed=config["seed"],
        code=code("experiments.planting"),
    script:
        "../../scripts/plant.py"
