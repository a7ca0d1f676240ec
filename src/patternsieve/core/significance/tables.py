"""A pattern's contingency table and its p-value: Fisher's, or Cochran-Mantel-Haenszel's (CMH)."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.jit import inlined, lean_kernel, lean_subroutine
from patternsieve.core.significance.fisher import TIE, Floats, fisher_log_p, log_probability
from patternsieve.core.significance.lists import Indices, Lists
from patternsieve.core.significance.sample import Sample

TABLE = np.dtype(
    [
        ("n_rows", np.int32),
        ("n_positive", np.int32),
        ("support", np.int32),
        ("positives", np.int32),
        ("lowest", np.int32),  # the fewest positives that the margins allow
        ("highest", np.int32),
        ("expected", np.float64),
        ("variance", np.float64),  # under CMH only
        ("odds_ratio", np.float64),
        ("log_p", np.float64),
        ("log_psi", np.float64),  # under CMH only; Fisher's follows from the support
    ],
    align=True,
)
Tables = NDArray[np.void]
_MEMO = np.dtype([("margins", np.int64), ("counts", np.int64), ("log_p", np.float64)], align=True)
_MEMO_SIZE = 2**14


class ByStratum(NamedTuple):
    """Some rows, counted in each stratum that they touch."""

    touched: Indices
    supports: NDArray[np.int64]
    positives: NDArray[np.int64]


class Calculator(NamedTuple):
    """The sample, with one thread's working memory."""

    sample: Sample
    counts: ByStratum
    memo: NDArray[np.void]  # Fisher's p-values: few tables come up, again and again


def by_stratum(sample: Sample) -> ByStratum:
    n_strata = len(sample.stratum_sizes)
    return ByStratum(np.zeros(n_strata + 1, np.int32), *np.zeros((2, n_strata), np.int64))


def new_calculator(sample: Sample) -> Calculator:
    return Calculator(sample, by_stratum(sample), np.zeros(_MEMO_SIZE, _MEMO))


def tabulate(calculator: Calculator, rows: Lists, level: float) -> Tables:
    """The table of each list of rows. A `log_p` above `level` may be given as infinite."""
    tables = np.empty(len(rows.starts) - 1, TABLE)
    _tabulate(calculator, rows, level, tables)
    return tables


@lean_kernel
def _tabulate(calculator: Calculator, rows: Lists, level: float, tables: Tables) -> None:
    for i in range(len(tables)):
        table = tables[i]
        fill_table(calculator, rows.values[rows.starts[i] : rows.starts[i + 1]], table)
        table.log_p = log_p(calculator, table, np.int64(table.positives), level)
        if calculator.sample.stratified:
            farthest = max(table.highest - table.expected, table.expected - table.lowest)
            table.log_psi = _cmh_log_p(farthest, table.variance)


def least_log_p(sample: Sample) -> Floats:
    """log ψ(x) for each support x: the least p-value that it allows under Fisher's test."""
    values = np.empty(sample.n_rows + 1)
    _fill_least(sample.log_factorials, sample.n_positive, np.empty(1, TABLE), values)
    return values


@lean_kernel
def _fill_least(factorials: Floats, n_positive: int, tables: Tables, values: Floats) -> None:
    table = tables[0]
    for support in range(len(values)):
        fill_plain(len(values) - 1, n_positive, support, np.int64(0), table)
        one = log_probability(factorials, table, np.int64(table.lowest))
        other = log_probability(factorials, table, np.int64(table.highest))
        values[support] = min(min(one, other) + math.log(2) * (abs(one - other) <= TIE), 0.0)


@inlined
def fill_table(calculator: Calculator, rows: Indices, table: Any) -> None:
    sample = calculator.sample
    if sample.stratified:
        fill_stratified(calculator, rows, sample.stratum_sizes, sample.stratum_positives, table)
    else:
        support = total_of(sample.copies, rows) if sample.merged else len(rows)
        fill_plain(
            sample.n_rows, sample.n_positive, support, total_of(sample.positives, rows), table
        )


@lean_subroutine
def total_of(numbers: Indices, rows: Indices) -> int:
    total = 0
    for i in range(len(rows)):
        total += numbers[np.uint32(rows[i])]
    return total


@inlined
def fill_plain(n_rows: int, n_positive: int, support: int, positives: int, table: Any) -> None:
    table.n_rows, table.n_positive = n_rows, n_positive
    table.support, table.positives = support, positives
    table.lowest, table.highest = max(support + n_positive - n_rows, 0), min(support, n_positive)
    table.expected = support * n_positive / n_rows
    for_it = positives * (n_rows - n_positive - support + positives)
    table.odds_ratio = for_it / ((support - positives) * (n_positive - positives))


@lean_subroutine
def fill_stratified(
    calculator: Calculator,
    rows: Indices,
    sizes: NDArray[np.int64],
    n_positive: NDArray[np.int64],
    table: Any,
) -> None:
    """Sum a table per stratum, each with the given size and number of positives."""
    counts = calculator.counts
    support = positives = lowest = highest = 0
    expected = variance = for_it = against_it = 0.0
    for stratum in counts.touched[: count_by_stratum(calculator.sample, rows, counts)]:
        size, n = sizes[stratum], n_positive[stratum]
        x, a = counts.supports[stratum], counts.positives[stratum]
        counts.supports[stratum] = counts.positives[stratum] = 0
        support, positives = support + x, positives + a
        lowest, highest = lowest + max(x + n - size, 0), highest + min(x, n)
        expected += x * n / size
        variance += hypergeometric_variance(size, n, x)
        for_it += a * (size - n - x + a) / size
        against_it += (x - a) * (n - a) / size
    table.support, table.positives = support, positives
    table.lowest, table.highest = lowest, highest
    table.expected, table.variance, table.odds_ratio = expected, variance, for_it / against_it


@lean_subroutine
def count_by_stratum(sample: Sample, rows: Indices, counts: ByStratum) -> int:
    """Returns the number of strata touched. The caller sets their counts back to zero."""
    n_touched = 0
    for i in range(len(rows)):
        row = np.uint32(rows[i])
        stratum = np.uint32(sample.strata[row])
        counts.touched[np.uint64(n_touched)] = stratum
        n_touched += counts.supports[stratum] == 0
        counts.supports[stratum] += sample.copies[row]
        counts.positives[stratum] += sample.positives[row]
    return n_touched


@inlined
def hypergeometric_variance(size: int, n_positive: int, support: int) -> float:
    spread = float(support * (size - support)) * (n_positive * (size - n_positive))
    return spread / (float(size * size) * max(size - 1, 1))


@inlined
def log_p(calculator: Calculator, table: Any, count: int, level: float) -> float:
    """The p-value of `count` positives. Above `level`, it may be given as infinite."""
    if calculator.sample.stratified:
        return _cmh_log_p(count - table.expected, table.variance)
    return _remembered_fisher(
        calculator.sample.log_factorials, calculator.memo, table, count, level
    )


@lean_subroutine
def _remembered_fisher(
    factorials: Floats, memo: NDArray[np.void], table: Any, count: int, level: float
) -> float:
    margins, counts = (table.n_rows << 32) + table.n_positive, (table.support << 32) + count
    entry = memo[(table.n_rows * 7919 + table.support * 181 + count) & (_MEMO_SIZE - 1)]
    if entry.margins != margins or entry.counts != counts:
        if log_probability(factorials, table, count) > level:
            return math.inf
        entry.margins, entry.counts = margins, counts
        entry.log_p = fisher_log_p(factorials, table, count)
    return entry.log_p


@lean_subroutine
def _cmh_log_p(excess: float, variance: float) -> float:
    """The tail of χ² with one degree of freedom, which is erfc(√(χ²/2))."""
    if variance == 0:
        return 0.0
    half = excess * excess / (2 * variance)
    if half < 600:
        return math.log(math.erfc(math.sqrt(half)))
    step = 0.5 / half  # erfc would underflow: its asymptotic series
    series = 1 - step * (1 - 3 * step * (1 - 5 * step))
    return math.log(series) - half - 0.5 * math.log(math.pi * half)
