"""Test a batch of patterns under a block of permutations, and lower each one's least p-value."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.bits import ONE, Words, lowest_bit
from patternsieve.core.significance.counters import (
    Counters,
    PermutedLabels,
    count_of,
    count_rows,
    mark_outside,
    new_counters,
    planes_for,
)
from patternsieve.core.significance.fisher import Floats, likelier_counts
from patternsieve.core.significance.lists import Indices, Lists
from patternsieve.core.significance.sample import Sample
from patternsieve.core.significance.tables import Calculator, Tables, log_p
from patternsieve.core.significance.vectors import aligned_zeros, inlined, lean_kernel

_N_COUNTERS = 32  # the ancestors whose counts are kept
_INTERVAL = np.dtype([("low", np.int32), ("high", np.int32), ("level", np.float64)], align=True)
_STALE = 0.05  # an interval for a higher level is safe, and is reused until the level falls so far


class Tester(NamedTuple):
    """One thread's state."""

    labels: PermutedLabels
    minima: Floats  # by permutation; exact wherever they are at or below the level
    counters: Counters
    owners: Indices  # by counter: the last pattern to use it
    intervals: NDArray[np.void]  # by support: the counts that cannot reach a level
    outside: Words
    held: NDArray[np.uint8]  # by row
    lost: Indices


def new_tester(sample: Sample, labels: PermutedLabels, n_permutations: int) -> Tester:
    return Tester(
        labels,
        np.zeros(n_permutations),
        new_counters(_N_COUNTERS, sample.n_rows, labels.width),
        np.zeros(_N_COUNTERS + 1, np.int32),
        np.zeros(sample.n_rows + 1, _INTERVAL),
        aligned_zeros(labels.width),
        np.zeros(len(sample.copies), np.uint8),
        np.empty(len(sample.copies), np.int32),
    )


@lean_kernel
def lower_minima(
    tester: Tester,
    calculator: Calculator,
    rows: Lists,
    parents: Indices,
    tables: Tables,
    level: float,
    min_statistic: float,
) -> bool:
    """Returns whether any minimum fell."""
    counters, owners = tester.counters, tester.owners
    top, fell = 0, False
    for i in range(len(tables)):
        table, own = tables[i], rows.values[rows.starts[i] : rows.starts[i + 1]]
        if _same_as_parent(rows, parents, i):
            continue
        parent = np.int64(parents[i])
        while parent >= 0 and _same_as_parent(rows, parents, parent):
            parent = np.int64(parents[parent])
        while top and owners[top] != parent:
            top -= 1
        low, high = _harmless_counts(tester, calculator, table, level, min_statistic)
        testable = low > table.lowest or high < table.highest
        if not testable and not _has_child(parents, i):
            continue
        source = np.int64(0)
        if top and 2 * len(own) > rows.starts[parent + 1] - rows.starts[parent]:
            ancestor = rows.values[rows.starts[parent] : rows.starts[parent + 1]]
            source, own = top, tester.lost[: _find_lost(tester, ancestor, own)]
        top = min(top + 1, _N_COUNTERS)
        owners[top], n_planes = i, planes_for(np.int64(table.support))
        count_rows(tester.labels, own, counters, source, top, n_planes)
        if testable and mark_outside(counters, top, n_planes, low, high, tester.outside):
            fell |= _test_outside(tester, calculator, table, top, n_planes, level)
    return fell


@inlined
def _same_as_parent(rows: Lists, parents: Indices, pattern: int) -> bool:
    starts, parent = rows.starts, parents[pattern]
    return parent >= 0 and (
        starts[pattern + 1] - starts[pattern] == starts[parent + 1] - starts[parent]
    )


@inlined
def _has_child(parents: Indices, pattern: int) -> bool:
    return pattern + 1 < len(parents) and parents[pattern + 1] == pattern


@inlined
def _harmless_counts(
    tester: Tester, calculator: Calculator, table: Any, level: float, min_statistic: float
) -> tuple[int, int]:
    """An interval of counts whose p-values are all above the level."""
    if calculator.sample.stratified:
        if table.variance == 0:
            return 0, np.int64(table.support)
        radius = math.sqrt(min_statistic * table.variance)
        low, high = math.floor(table.expected - radius) + 1, math.ceil(table.expected + radius) - 1
        return (max(low, 0), min(high, table.support)) if low <= high else (1, 0)
    known = tester.intervals[table.support]
    if not 0 <= known.level - level < _STALE or not known.level:
        # A p-value is at least its own table's probability.
        known.low, known.high = likelier_counts(calculator.sample.log_factorials, table, level)
        known.level = level
    return np.int64(known.low), np.int64(known.high)


@inlined
def _find_lost(tester: Tester, ancestor: Indices, own: Indices) -> int:
    held, n_lost = tester.held, np.uint64(0)
    for i in range(len(own)):
        held[np.uint32(own[i])] = 1
    for i in range(len(ancestor)):
        row = np.uint32(ancestor[i])
        tester.lost[n_lost] = row
        n_lost += ONE - held[row]
        held[row] = 0
    return np.int64(n_lost)


@inlined
def _test_outside(
    tester: Tester, calculator: Calculator, table: Any, counter: int, n_planes: int, level: float
) -> bool:
    minima, fell = tester.minima, False
    for word in range(len(tester.outside)):
        marks = tester.outside[word]
        while marks:
            lane = 64 * word + lowest_bit(marks)
            marks &= marks - ONE
            if lane < len(minima):
                count = count_of(tester.counters, counter, n_planes, len(tester.outside), lane)
                found = log_p(calculator, table, count, min(level, minima[lane]))
                if found < minima[lane] and found <= level:
                    minima[lane], fell = found, True
    return fell
