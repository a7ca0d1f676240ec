"""The papers' experiments, figures and report: each run as a whole, and the cost of each rule.

The quick scale runs with no kernels compiled, and again with them. With --full and --data, so does
the laptop scale, with them.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.features import COMMAND
from benchmarks.measure import Options, Row, run_program


def run(options: Options) -> Iterator[Row]:
    runs = {"quick, first ever": [], "quick": []}
    if options.full and options.data:
        mirror = f"mirror={options.data}"
        runs["laptop"] = ["--configfile", "config/laptop.yaml", "--config", mirror]
    rules = {}
    with TemporaryDirectory() as cache:
        for name in filter(options.wants, runs):
            with TemporaryDirectory() as folder:
                timing = run_program(
                    [COMMAND, "run", "--cores=all", *runs[name]],
                    with_children=True,
                    cwd=folder,
                    env=os.environ | {"PATTERNSIEVE_CACHE": cache},
                )
                rules[name] = _by_rule(Path(folder, "results/benchmarks"))
            yield {"Run": name, "s": timing.seconds, "Peak MB": timing.peak_mb}
    for rule, costs in pd.DataFrame(rules).fillna("").iterrows():
        yield {"Rule: jobs × mean s, most MB": rule, **costs}


def _by_rule(folder: Path) -> pd.Series:
    """From Snakemake's own measurement of each job."""
    jobs = pd.concat(
        pd.read_csv(path, sep="\t").assign(rule=Path(path.relative_to(folder).parts[0]).stem)
        for path in folder.rglob("*.tsv")
    )
    return jobs.groupby("rule").apply(
        lambda own: f"{len(own)} × {own['s'].mean():.2g}, {own['max_rss'].max() * 2**20 / 1e6:,.0f}"
    )
