rule compile:
    """Fill the kernel cache once, rather than in every job that starts at the same time."""
    output:
        touch(f"{RESULTS}/compiled/{{family}}"),
    log:
        f"{RESULTS}/logs/compile/{{family}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/compile/{{family}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **holding(no_size),
    params:
        methods=methods_to_compile,
    script:
        "../../scripts/compile.py"


rule mine:
    """Run one method on one dataset."""
    input:
        archive=f"{RESULTS}/data/{{dataset}}.npz",
        dataset=f"{RESULTS}/data/{{dataset}}.json",
        kernels=ancient(f"{RESULTS}/compiled/miners"),
    output:
        table=f"{RESULTS}/patterns/{{dataset}}/{{method}}.tsv",
        record=f"{RESULTS}/patterns/{{dataset}}/{{method}}.json",
    log:
        f"{RESULTS}/logs/mine/{{dataset}}/{{method}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/mine/{{dataset}}/{{method}}.tsv"
    conda:
        ENVIRONMENT
    threads: dataset_threads
    resources:
        **trial_request(mining_trial, dataset_size),
    params:
        trial=mining_trial,
        code=lambda wildcards: trial_code("trials", wildcards.method),
    script:
        "../../scripts/fit.py"


rule mine_batch:
    """Run one method on a batch of planted datasets."""
    input:
        batch=f"{RESULTS}/sweeps/{{sweep}}/data/{{batch}}",
        kernels=ancient(f"{RESULTS}/compiled/miners"),
    output:
        table=f"{RESULTS}/sweeps/{{sweep}}/{{method}}/{{batch}}.tsv",
        record=f"{RESULTS}/sweeps/{{sweep}}/{{method}}/{{batch}}.json",
    log:
        f"{RESULTS}/logs/mine_batch/{{sweep}}/{{method}}/{{batch}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/mine_batch/{{sweep}}/{{method}}/{{batch}}.tsv"
    conda:
        ENVIRONMENT
    threads: config["threads"]
    resources:
        **trial_request(sweep_trial, batch_size, lambda wildcards: len(batch_points(wildcards))),
    params:
        trial=sweep_trial,
        code=lambda wildcards: trial_code("sweep_trials", wildcards.method),
    script:
        "../../scripts/mine_batch.py"


rule score:
    """Compare what each method found in a sweep with what was planted."""
    input:
        lambda wildcards: sorted({path for pair in batch_results(wildcards) for path in pair}),
    output:
        f"{RESULTS}/sweeps/{{sweep}}/scores.tsv",
    log:
        f"{RESULTS}/logs/score/{{sweep}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/score/{{sweep}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **holding(no_size),
    params:
        results=batch_results,
        code=code("experiments.scores"),
    script:
        "../../scripts/score.py"


rule train_toy:
    """Train the network of Fig. 1."""
    input:
        kernels=ancient(f"{RESULTS}/compiled/miners"),
    output:
        f"{RESULTS}/toy/network.json",
    log:
        f"{RESULTS}/logs/train_toy.log",
    benchmark:
        f"{RESULTS}/benchmarks/train_toy.tsv"
    conda:
        ENVIRONMENT
    resources:
        **holding(no_size),
    params:
        seed=config["seed"],
        code=code("experiments.toy"),
    script:
        "../../scripts/train_toy.py"
