"""The leading patterns of genotypes, by gene, position and phase."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from natsort import natsorted

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.errors import InputError
from patternsieve.core.report.cases import case_table, dataset_title, leading_patterns
from patternsieve.core.report.style import BLACK, GREEN, GREY, ORANGE, panels, shortened

_CLOSE_BASES = 1_000_000
_PHASES = {"1|0": (ORANGE, "<"), "0|1": (GREEN, ">"), "1|1": (BLACK, "o")}


def tabulate(sources: Sequence[str]) -> pd.DataFrame:
    return case_table(sources, _describe)


def _describe(data: Transactions, columns: list[int]) -> dict[str, Any]:
    if data.annotations is None:
        raise InputError("the case study of genomes needs a dataset of genotypes")
    variants = data.annotations.iloc[columns]
    genes = {gene for names in variants["genes"].dropna() for gene in names.split(",") if gene}
    span = np.ptp(variants["position"]) if variants["chromosome"].nunique() == 1 else np.inf
    spots = variants[["chromosome", "position", "genotype"]].astype(str).agg(":".join, axis=1)
    return {
        "genes": ", ".join(natsorted(genes)),
        "is_close": int(span <= _CLOSE_BASES),
        "variants": " ".join(spots),
    }


def draw(table: pd.DataFrame) -> Figure:
    methods = list(leading_patterns(table, 12))
    marks = [_marks(patterns) for *_, patterns in methods]
    chromosomes = natsorted(pd.concat(marks)["chromosome"].unique())
    longest = pd.concat(marks)["position"].max()
    counts = [len(patterns) for *_, patterns in methods]
    height = 1.5 + 0.2 * (sum(counts) + len(counts))
    figure, axes = panels(len(methods), 1, height, sharex=True, height_ratios=counts)
    for ax, (title, _, patterns), spots in zip(axes, methods, marks, strict=True):
        x = spots["position"] / 1e6
        if len(chromosomes) > 1:
            x = spots["chromosome"].map(chromosomes.index) + 0.9 * spots["position"] / longest
            ax.set_xticks(range(len(chromosomes)), chromosomes)
        for genotype, some in spots.groupby("genotype"):
            colour, marker = _PHASES.get(genotype, (GREY, "s"))
            ax.scatter(x[some.index], some["row"], s=14, color=colour, marker=marker, linewidth=0)
        names = [shortened(genes or "no gene", 44) for genes in patterns["genes"]]
        ax.set_yticks(range(len(names)), names, fontsize=7)
        ax.set_ylim(len(names) - 0.5, -0.5)
        ax.set_title(title, loc="left")
        ax.grid()
    one = f"Position on chromosome {chromosomes[0]} (Mb)"
    axes[-1].set_xlabel(one if len(chromosomes) == 1 else "Chromosome, and position along it")
    handles = [Line2D([], [], ls="", color=c, marker=m, label=p) for p, (c, m) in _PHASES.items()]
    figure.legend(handles=handles, title="Genotype", loc="outside right center")
    figure.suptitle(dataset_title(table))
    return figure


def _marks(patterns: pd.DataFrame) -> pd.DataFrame:
    spots = [
        (row, *spot.rsplit(":", 2))
        for row, variants in enumerate(patterns["variants"])
        for spot in variants.split()
    ]
    columns = ["row", "chromosome", "position", "genotype"]
    return pd.DataFrame(spots, columns=columns).astype({"position": int})
