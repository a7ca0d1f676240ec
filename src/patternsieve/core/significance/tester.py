"""Test a batch of patterns under a block of permutations, and lower each one's least p-value.

A pattern's positives are counted in all the permutations at once, from its own rows or from those
that it lost from its parent. Only counts outside an interval need a p-value. Under Fisher's test,
a chunk of permutations in which no subset of the rows could reach the level is dead for the whole
subtree.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.bits import ONE, Words, lowest_bit
from patternsieve.core.kernels.jit import inlined, lean_kernel
from patternsieve.core.significance.counters import (
    Chunks,
    Counters,
    PermutedLabels,
    count_of,
    count_rows,
    find_outside,
    new_counters,
    planes_for,
)
from patternsieve.core.significance.fisher import Floats, fewest_of_one_class, likelier_counts
from patternsieve.core.significance.lists import Indices, Lists
from patternsieve.core.significance.sample import Sample
from patternsieve.core.significance.tables import Calculator, Tables, log_p
from patternsieve.core.significance.vectors import LANES, WORDS, aligned_zeros

_N_COUNTERS = 32  # the ancestors whose counts are kept
_INTERVALS = np.dtype(
    [
        ("support", np.int64),
        ("level", np.float64),  # for which they were found; they are safe at any lower one
        ("low", np.int32),  # counts from low to high cannot reach it
        ("high", np.int32),
        ("dead_low", np.int32),  # nor, with these counts, can any subset of the rows
        ("dead_high", np.int32),
    ],
    align=True,
)
_N_INTERVALS = 2**13
_STALE = 0.05  # how far the level falls before intervals are found again
_ONCE_IN_A_CHUNK = -math.log(LANES)
_MAX_DYING_SUPPORT = 256


class Tester(NamedTuple):
    """One thread's state."""

    labels: PermutedLabels
    minima: Floats  # by permutation; exact wherever they are at or below the level
    counters: Counters
    owners: Indices  # by counter: the last pattern to use it
    live: Chunks  # by counter: the chunks that are live below that pattern
    n_live: NDArray[np.int64]
    intervals: NDArray[np.void]  # by the last bits of the support
    marks: Words
    marked: Chunks
    held: NDArray[np.uint8]  # by row
    lost: Indices


def new_tester(sample: Sample, labels: PermutedLabels, n_permutations: int) -> Tester:
    counters = new_counters(_N_COUNTERS, sample.n_rows, labels.width)
    return Tester(
        labels,
        np.zeros(n_permutations),
        counters,
        np.zeros(_N_COUNTERS + 1, np.int32),
        np.tile(counters.chunks, (_N_COUNTERS + 1, 1)),
        np.full(_N_COUNTERS + 1, len(counters.chunks)),
        np.zeros(_N_INTERVALS, _INTERVALS),
        aligned_zeros(labels.width),
        counters.chunks.copy(),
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
    counters, marks, top, fell = tester.counters, tester.marks, 0, False
    for i in range(len(tables)):
        if _same_as_parent(rows, parents, i):
            continue
        parent = np.int64(parents[i])
        while parent >= 0 and _same_as_parent(rows, parents, parent):
            parent = np.int64(parents[parent])
        while top and tester.owners[top] != parent:
            top -= 1
        chunks = tester.live[top, : tester.n_live[top]]
        table, own = tables[i], rows.values[rows.starts[i] : rows.starts[i + 1]]
        source: Any = np.int64(0)  # a literal 0 would compile count_rows twice
        if len(chunks) and top and 2 * len(own) > rows.starts[parent + 1] - rows.starts[parent]:
            ancestor = rows.values[rows.starts[parent] : rows.starts[parent + 1]]
            source, own = top, tester.lost[: _find_lost(tester, ancestor, own)]
        top = min(top + 1, _N_COUNTERS)
        tester.owners[top], tester.n_live[top] = i, 0
        if not len(chunks):
            continue
        n_planes, live = planes_for(np.int64(table.support)), tester.live[top]
        count_rows(tester.labels, own, chunks, counters, source, top, n_planes)
        known = _intervals(tester, calculator, table, level, min_statistic)
        if known.dead_low <= known.dead_high:
            low, high = np.int64(known.dead_low), np.int64(known.dead_high)
            chunks = live[: find_outside(counters, top, n_planes, low, high, chunks, live, marks)]
        else:
            for at in range(len(chunks)):
                live[at] = chunks[at]
        tester.n_live[top] = len(chunks)
        low, high = np.int64(known.low), np.int64(known.high)
        n_marked = find_outside(counters, top, n_planes, low, high, chunks, tester.marked, marks)
        for first in tester.marked[:n_marked]:
            fell |= _test_marked(tester, calculator, table, known, top, n_planes, first, level)
    return fell


@inlined
def _same_as_parent(rows: Lists, parents: Indices, pattern: int) -> bool:
    starts, parent = rows.starts, parents[pattern]
    return parent >= 0 and (
        starts[pattern + 1] - starts[pattern] == starts[parent + 1] - starts[parent]
    )


@inlined
def _find_lost(tester: Tester, ancestor: Indices, own: Indices) -> int:
    held, n_lost = tester.held, 0
    for i in range(len(own)):
        held[np.uint32(own[i])] = 1
    for i in range(len(ancestor)):
        row = np.uint32(ancestor[i])
        tester.lost[np.uint64(n_lost)] = row
        n_lost += held[row] == 0
        held[row] = 0
    return n_lost


@inlined
def _intervals(
    tester: Tester, calculator: Calculator, table: Any, level: float, min_statistic: float
) -> Any:
    """An empty interval is from 1 to 0."""
    sample, support = calculator.sample, np.int64(table.support)
    known, factorials = tester.intervals[support & (_N_INTERVALS - 1)], sample.log_factorials
    if sample.stratified:
        radius = math.sqrt(min_statistic * table.variance) if table.variance else support + 1.0
        known.low = max(math.floor(table.expected - radius) + 1, 0)
        known.high = min(math.ceil(table.expected + radius) - 1, support)
        known.dead_low, known.dead_high = 1, 0
        if known.low > known.high:
            known.low, known.high = 1, 0
    elif known.support != support or not 0 <= known.level - level < _STALE:
        # A p-value is at least its own table's probability.
        known.low, known.high = likelier_counts(factorials, table, level)
        known.support, known.level, known.dead_low, known.dead_high = support, level, 1, 0
        if support <= _MAX_DYING_SUPPORT:
            n_negative = sample.n_rows - sample.n_positive
            low = support + 1 - fewest_of_one_class(factorials, n_negative, support, level)
            high = fewest_of_one_class(factorials, sample.n_positive, support, level) - 1
            usual_low, usual_high = likelier_counts(factorials, table, _ONCE_IN_A_CHUNK)
            if low <= usual_low and usual_high <= high:  # else too few chunks would die
                known.dead_low, known.dead_high = low, high
    return known


@inlined
def _test_marked(
    tester: Tester,
    calculator: Calculator,
    table: Any,
    known: Any,
    counter: int,
    n_planes: int,
    first_word: int,
    level: float,
) -> bool:
    minima, fell = tester.minima, False
    for word in range(first_word, first_word + WORDS):
        marks = tester.marks[word]
        while marks:
            lane = 64 * word + lowest_bit(marks)
            marks &= marks - ONE
            count = count_of(tester.counters, counter, n_planes, len(tester.marks), lane)
            if lane >= len(minima) or known.low <= count <= known.high:
                continue
            found = log_p(calculator, table, count, min(level, minima[lane]))
            if found <= level and found < minima[lane]:
                minima[lane], fell = found, True
            elif level < found < math.inf and known.low <= known.high:
                known.low, known.high = min(known.low, count), max(known.high, count)
    return fell
