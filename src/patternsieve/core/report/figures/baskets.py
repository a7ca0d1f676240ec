"""The leading patterns, by the names of their items."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.report.cases import case_table, dataset_title, leading_patterns
from patternsieve.core.report.style import panels, shortened


def tabulate(sources: Sequence[str]) -> pd.DataFrame:
    return case_table(sources, _describe)


def _describe(data: Transactions, columns: list[int]) -> dict[str, Any]:
    return {"pattern": json.dumps([data.items[column] for column in columns], ensure_ascii=False)}


def draw(table: pd.DataFrame) -> Figure:
    methods = list(leading_patterns(table, 10))
    counts = [len(patterns) for *_, patterns in methods]
    height = 1 + 0.3 * (sum(counts) + len(counts))
    figure, axes = panels(len(methods), 1, height, sharex=True, height_ratios=counts)
    for ax, (title, colour, patterns) in zip(axes, methods, strict=True):
        names = [", ".join(map(str, json.loads(pattern))) for pattern in patterns["pattern"]]
        ax.barh(range(len(names)), 100 * patterns["share_of_rows"], color=colour)
        ax.set_yticks(range(len(names)), [shortened(name, 68, 2) for name in names], fontsize=7)
        ax.set_title(title, loc="right")
        ax.invert_yaxis()
        ax.grid(axis="x")
    axes[-1].set_xlabel("Rows that use the pattern (%)")
    figure.suptitle(dataset_title(table))
    return figure
