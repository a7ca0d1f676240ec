rule draw:
    """Draw one figure, and write the numbers behind it."""
    input:
        lambda wildcards: figure_sources(wildcards.figure),
    output:
        tsv=f"{RESULTS}/tables/{{figure}}.tsv",
        pdf=f"{RESULTS}/figures/{{figure}}.pdf",
        png=report(
            f"{RESULTS}/figures/{{figure}}.png",
            caption="../report/figure.rst",
            category="Figures",
            labels=figure_labels,
        ),
    log:
        f"{RESULTS}/logs/draw/{{figure}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/draw/{{figure}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **holding(no_size),
    params:
        scale=config["scale"],
        caption=lambda wildcards: FIGURES[wildcards.figure].caption,
        code=lambda wildcards: code(
            "report.exhibit", f"report.figures.{FIGURES[wildcards.figure].maker}"
        ),
    script:
        "../../scripts/draw.py"


for name in FIGURES:

    rule:
        name:
            name
        input:
            f"{RESULTS}/figures/{name}.pdf",
        localrule: True


rule table_1:
    """Set the BinaPs paper's Table 1 for print."""
    input:
        f"{RESULTS}/tables/real_sets.tsv",
    output:
        tsv=report(f"{RESULTS}/tables/table_1.tsv", category="Tables"),
        markdown=f"{RESULTS}/tables/table_1.md",
        latex=f"{RESULTS}/tables/table_1.tex",
    log:
        f"{RESULTS}/logs/table_1.log",
    benchmark:
        f"{RESULTS}/benchmarks/table_1.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **holding(no_size),
    params:
        code=code("report.table_1"),
    script:
        "../../scripts/table_1.py"


rule claims:
    """Judge each claim of the papers by this run's numbers."""
    input:
        published=HOME / "config/published.yaml",
        tables=expand(f"{RESULTS}/tables/{{figure}}.tsv", figure=figures()),
    output:
        tsv=report(f"{RESULTS}/tables/claims.tsv", category="Tables"),
        markdown=f"{RESULTS}/tables/claims.md",
    log:
        f"{RESULTS}/logs/claims.log",
    benchmark:
        f"{RESULTS}/benchmarks/claims.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **holding(no_size),
    params:
        code=code("report.claims"),
    script:
        "../../scripts/claims.py"


rule dataset_page:
    """Make one dataset's part of the report."""
    input:
        archive=f"{RESULTS}/data/{{dataset}}.npz",
        dataset=f"{RESULTS}/data/{{dataset}}.json",
        results=lambda wildcards: results_for(wildcards.dataset),
        templates=TEMPLATES,
    output:
        f"{RESULTS}/pages/{{dataset}}.html",
    log:
        f"{RESULTS}/logs/dataset_page/{{dataset}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/dataset_page/{{dataset}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **holding(dataset_size),
    params:
        code=code("report.dataset_page"),
    script:
        "../../scripts/dataset_page.py"


rule front_page:
    """Gather everything into one self-contained page."""
    input:
        unpack(experiment_summaries),
        figures=expand(f"{RESULTS}/figures/{{figure}}.png", figure=figures()),
        datasets=expand(f"{RESULTS}/data/{{dataset}}.json", dataset=reported_datasets()),
        pages=expand(f"{RESULTS}/pages/{{dataset}}.html", dataset=reported_datasets()),
        templates=TEMPLATES,
    output:
        report(f"{RESULTS}/report.html", category="Report"),
    log:
        f"{RESULTS}/logs/front_page.log",
    benchmark:
        f"{RESULTS}/benchmarks/front_page.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **holding(no_size),
    params:
        scale=config["scale"],
        code=code("report.front_page"),
    script:
        "../../scripts/front_page.py"
