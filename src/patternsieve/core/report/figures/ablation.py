"""Recovery by each stage of the default method, on each kind of planted data."""

import pandas as pd
from matplotlib.figure import Figure

from patternsieve.core.report.comparison import dots_height, draw_dots
from patternsieve.core.report.figures.sweep import tabulate as tabulate
from patternsieve.core.report.style import method_legend, panels

_KINDS = {
    "paper": "The paper's generator",
    "missing": "Missing items",
    "skewed": "Skewed frequencies",
    "nested": "Nested patterns",
    "baskets": "Sparse baskets",
}


def draw(table: pd.DataFrame) -> Figure:
    cases = [
        f"{_KINDS[run.kind]:<22} {run.rows:,}\xa0rows,\xa0{run.patterns:,}\xa0patterns"
        for run in table.itertuples()
    ]
    runs = table.assign(case=cases)
    figure, (ax,) = panels(1, 1, dots_height(runs, "case"))
    draw_dots(ax, runs, "case", "f1")
    ax.set_xlim(-0.02, 1.02)
    method_legend(figure, table["method"])
    return figure
