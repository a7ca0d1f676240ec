"""Patterns over the items' positions, to show whether they are blocks of neighbours."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.report.cases import case_table, dataset_title, leading_patterns
from patternsieve.core.report.style import panels


def tabulate(sources: Sequence[str]) -> pd.DataFrame:
    return case_table(sources, _describe)


def _describe(data: Transactions, columns: list[int]) -> dict[str, Any]:
    return {
        "first": min(columns),
        "is_block": int(max(columns) - min(columns) < len(columns)),
        "positions": " ".join(map(str, sorted(columns))),
    }


def draw(table: pd.DataFrame) -> Figure:
    methods = list(leading_patterns(table, 60))
    figure, axes = panels(len(methods), 1, 0.8 + 1.3 * len(methods), sharex=True)
    for ax, (title, colour, patterns) in zip(axes, methods, strict=True):
        for row, positions in enumerate(patterns.sort_values("first")["positions"]):
            cells = [(int(position) - 0.5, 1) for position in positions.split()]
            ax.broken_barh(cells, (row, 1), color=colour, linewidth=0.2)
        ax.set_title(f"{title}; {patterns['is_block'].mean():.0%} unbroken", loc="left")
        ax.set(ylim=(len(patterns), 0), yticks=[], ylabel="Patterns")
    axes[-1].set_xlabel("Item (position in the data)")
    figure.suptitle(dataset_title(table))
    return figure
