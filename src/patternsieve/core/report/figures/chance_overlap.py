"""The calculation in the BinaPs paper's A.2, for a range of row counts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import hypergeom

from patternsieve.core.records import FINISHED
from patternsieve.core.report.style import BLUE, RED, panels, plain_numbers

_OTHER_PATTERNS, _FREQUENCY, _LEVEL, _PAPERS_ROWS = 99, 0.05, 0.01, 1000


def tabulate(sources: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(map(_overlap, range(200, 10_001, 200))).assign(status=FINISHED, reason=None)


def _overlap(rows: int) -> dict[str, float]:
    support = round(_FREQUENCY * rows)
    # Fisher's one-sided p-value of sharing 0, 1, 2 … rows.
    tails = hypergeom.sf(np.arange(support + 1) - 1, rows, support, support)
    least = int(np.argmax(tails < _LEVEL))
    return {"rows": rows, "least_overlap": least, "bound": _OTHER_PATTERNS * tails[least]}


def draw(table: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 2, 2.7)
    paper = table[table["rows"] == _PAPERS_ROWS].iloc[0]
    labels = {
        "least_overlap": "Least significant overlap (rows)",
        "bound": "Bound on the chance of one",
    }
    for ax, (column, label) in zip(axes, labels.items(), strict=True):
        ax.plot(table["rows"], table[column], color=BLUE, marker=".")
        ax.plot(_PAPERS_ROWS, paper[column], color=RED, marker="s")
        ax.annotate(f"{paper[column]:.3g} at {_PAPERS_ROWS:,} rows", (_PAPERS_ROWS, paper[column]),
                    (8, -8), textcoords="offset points", color=RED)  # fmt: skip
        ax.set(xlabel="Rows", ylabel=label, ylim=(0, None))
        ax.grid(axis="y")
        plain_numbers(ax.xaxis)
    return figure
