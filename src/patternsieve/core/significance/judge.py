"""Does the last part of a pattern still matter, among the rows that hold the rest of it?

It does if, within those rows, the pattern is significant at the search's own threshold, and leans
toward the same class as it does overall. That threshold corrects for all the patterns examined.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.jit import inlined, lean_kernel
from patternsieve.core.significance.lists import Indices, Lists
from patternsieve.core.significance.sample import Sample
from patternsieve.core.significance.tables import (
    TABLE,
    ByStratum,
    Calculator,
    Tables,
    by_stratum,
    count_by_stratum,
    fill_plain,
    fill_stratified,
    log_p,
    new_calculator,
    tabulate,
    total_of,
)

Flags = NDArray[np.bool_]


class Tabulated(NamedTuple):
    """Lists of rows, their tables, and the positions of those in question."""

    rows: Lists
    tables: Tables
    picks: NDArray[np.int64]


class Judge(NamedTuple):
    """One thread's means of deciding."""

    calculator: Calculator
    level: float  # a log p-value passes at or below this
    rest_counts: ByStratum
    within: Tables

    def __call__(self, own: Lists, rests: Lists) -> Flags:
        """Pair by pair, given the rows of a pattern and those of one of its rests."""
        picks = np.arange(len(own.starts) - 1)
        return self.compare(
            Tabulated(own, tabulate(self.calculator, own, -np.inf), picks),
            Tabulated(rests, tabulate(self.calculator, rests, -np.inf), picks),
        )

    def compare(self, own: Tabulated, rests: Tabulated) -> Flags:
        verdicts = np.empty(len(own.picks), bool)
        _compare(self, own, rests, verdicts)
        return verdicts


def new_judge(sample: Sample, level: float) -> Judge:
    return Judge(new_calculator(sample), level, by_stratum(sample), np.zeros(1, TABLE))


@lean_kernel
def _compare(judge: Judge, own: Tabulated, rests: Tabulated, verdicts: Flags) -> None:
    for pair in range(len(verdicts)):
        i, j = own.picks[pair], rests.picks[pair]
        own_rows = own.rows.values[own.rows.starts[i] : own.rows.starts[i + 1]]
        rest_rows = rests.rows.values[rests.rows.starts[j] : rests.rows.starts[j + 1]]
        verdicts[pair] = matters(judge, own_rows, own.tables[i], rest_rows, rests.tables[j])


@inlined
def matters(judge: Judge, own_rows: Indices, own: Any, rest_rows: Indices, rest: Any) -> bool:
    """`own` and `rest` are the tables of those rows in the whole sample."""
    calculator, within, counts = judge.calculator, judge.within[0], judge.rest_counts
    if calculator.sample.stratified:
        n_touched = count_by_stratum(calculator.sample, rest_rows, counts)
        fill_stratified(calculator, own_rows, counts.supports, counts.positives, within)
        for stratum in counts.touched[:n_touched]:
            counts.supports[stratum] = counts.positives[stratum] = 0
    else:
        n_rows, n_positive = np.int64(rest.support), np.int64(rest.positives)
        fill_plain(n_rows, n_positive, np.int64(own.support), np.int64(own.positives), within)
    return _passes_within(judge, own)


@inlined
def matters_without(judge: Judge, own_rows: Indices, own: Any, other_rows: Indices) -> bool:
    """Likewise, where the rest is all but `other_rows`."""
    sample, within, counts = judge.calculator.sample, judge.within[0], judge.rest_counts
    if sample.stratified:
        count_by_stratum(sample, other_rows, counts)
        sizes, n_positives = sample.stratum_sizes, sample.stratum_positives
        for stratum in range(len(sizes)):
            counts.supports[stratum] = sizes[stratum] - counts.supports[stratum]
            counts.positives[stratum] = n_positives[stratum] - counts.positives[stratum]
        fill_stratified(judge.calculator, own_rows, counts.supports, counts.positives, within)
        for stratum in range(len(sizes)):
            counts.supports[stratum] = counts.positives[stratum] = 0
    else:
        n_rows = sample.n_rows - total_of(sample.copies, other_rows)
        n_positive = sample.n_positive - total_of(sample.positives, other_rows)
        support, positives = total_of(sample.copies, own_rows), total_of(sample.positives, own_rows)
        fill_plain(n_rows, n_positive, support, positives, within)
    return _passes_within(judge, own)


@inlined
def _passes_within(judge: Judge, own: Any) -> bool:
    calculator, within = judge.calculator, judge.within[0]
    if (within.positives - within.expected) * (own.positives - own.expected) <= 0:
        return False
    return log_p(calculator, within, np.int64(within.positives), judge.level) <= judge.level
