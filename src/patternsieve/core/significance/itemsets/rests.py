"""The rests of an itemset: what remains of it when one item is taken out.

Items that always come together, among the rows that hold the others, are taken out as one. So the
rests are the largest parts of the itemset that some further row holds.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.bits import ONE, Words, lowest_bit, set_bit, word_count
from patternsieve.core.kernels.jit import inlined, lean_kernel
from patternsieve.core.significance.judge import Flags, Judge, matters
from patternsieve.core.significance.lists import Indices, Lists, take
from patternsieve.core.significance.tables import TABLE, Tables, fill_table

_WORDS_PER_SLICE = 2**20  # itemsets × words in a bitset: bounds the memory for items' bitsets


class _Scratch(NamedTuple):
    outside: Words  # rows that lack part of the itemset, and belong to no rest found so far
    nearest: Words
    rows: Indices  # the itemset's, then the further rows of a rest
    lacking: Indices
    tables: Tables  # the itemset's and a rest's


def all_items_matter(
    itemsets: Lists, rows_by_item: Lists, judge: Judge, check: Callable[[], None]
) -> Flags:
    """Whether `judge` accepts each itemset against each of its rests."""
    n_rows = len(judge.calculator.sample.copies)
    width, verdicts = word_count(n_rows), np.empty(len(itemsets.starts) - 1, bool)
    scratch = _Scratch(
        np.empty(width, np.uint64),
        np.empty(width, np.uint64),
        np.empty(n_rows, np.int32),
        np.empty(len(rows_by_item.starts), np.int32),
        np.zeros(2, TABLE),
    )
    step = max(_WORDS_PER_SLICE // width, 1)
    for first in range(0, len(verdicts), step):
        check()
        some = take(itemsets, np.arange(first, min(first + step, len(verdicts))))
        used = np.bincount(some.values) > 0
        renumbered = Lists(some.starts, (np.cumsum(used, dtype=np.int32) - 1)[some.values])
        columns = np.zeros((used.sum(), width), np.uint64)
        _pack(rows_by_item, np.flatnonzero(used), columns)
        _judge_all(renumbered, columns, judge, scratch, verdicts[first : first + step])
    return verdicts


@lean_kernel
def _pack(rows_by_item: Lists, items: NDArray[np.int64], columns: Words) -> None:
    for i, item in enumerate(items):
        for row in rows_by_item.values[rows_by_item.starts[item] : rows_by_item.starts[item + 1]]:
            set_bit(columns[i], row)


@lean_kernel
def _judge_all(
    itemsets: Lists, columns: Words, judge: Judge, scratch: _Scratch, verdicts: Flags
) -> None:
    outside, nearest, rows = scratch.outside, scratch.nearest, scratch.rows
    own, rest = scratch.tables[0], scratch.tables[1]
    for i in range(len(verdicts)):
        items = itemsets.values[itemsets.starts[i] : itemsets.starts[i + 1]]
        for at in range(len(nearest)):
            nearest[at] = ~np.uint64(0)
        nearest[-1] >>= np.uint64(-len(rows) & 63)
        for at in range(len(nearest)):
            outside[at] = nearest[at]
        for item in items:
            _narrow(nearest, columns[item])
        for at in range(len(nearest)):
            outside[at] &= ~nearest[at]
        n_own = _append_rows(nearest, rows, np.int64(0))
        fill_table(judge.calculator, rows[:n_own], own)
        verdicts[i] = True
        while verdicts[i] and _next_rest(items, columns, scratch):
            rest_rows = rows[: _append_rows(nearest, rows, n_own)]
            fill_table(judge.calculator, rest_rows, rest)
            verdicts[i] = matters(judge, rows[:n_own], own, rest_rows, rest)


@inlined
def _next_rest(items: Indices, columns: Words, scratch: _Scratch) -> bool:
    """Narrow the outside rows by each item that leaves some. The others are taken out, as one."""
    outside, nearest, n_lacking = scratch.outside, scratch.nearest, 0
    if not _overlap(outside, outside):
        return False
    for at in range(len(nearest)):
        nearest[at] = outside[at]
    for item in items:
        if _overlap(nearest, columns[item]):
            _narrow(nearest, columns[item])
        else:
            scratch.lacking[n_lacking] = item
            n_lacking += 1
    if n_lacking == 1:
        _narrow(outside, columns[scratch.lacking[0]])
        return True
    for at in range(len(outside)):  # rows that lack all those items can lie in no other rest
        some = np.uint64(0)
        for item in scratch.lacking[:n_lacking]:
            some |= columns[item, at]
        outside[at] &= some
    return True


@inlined
def _overlap(one: Words, other: Words) -> bool:
    for at in range(len(one)):  # noqa: SIM110, as numba has no generator expressions
        if one[at] & other[at]:
            return True
    return False


@inlined
def _narrow(rows: Words, column: Words) -> None:
    for at in range(len(rows)):
        rows[at] &= column[at]


@inlined
def _append_rows(bitset: Words, rows: Indices, n_rows: int) -> int:
    for at in range(len(bitset)):
        word = bitset[at]
        while word:
            rows[np.uint64(n_rows)] = 64 * at + lowest_bit(word)
            n_rows += 1
            word &= word - ONE
    return n_rows
