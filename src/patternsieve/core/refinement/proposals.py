"""Which moves are worth trying on a model."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from patternsieve.core.data.stacking import stack_columns
from patternsieve.core.kernels.bits import ONE, Words, lowest_bit
from patternsieve.core.kernels.crew import Crew
from patternsieve.core.kernels.jit import lean_kernel
from patternsieve.core.refinement.columns import Columns, Positions
from patternsieve.core.refinement.model import Cover, Model
from patternsieve.core.refinement.moves import NOTHING, Plan
from patternsieve.core.refinement.partners import surprising_pairs

Move = tuple[Plan, int, int]

# Chance gives about m² / 2**evidence pairs, so log₂ m + 6 bits leave a small share of m.
EVIDENCE = 6
MAX_HEIRS = 8
_WORDS_PER_CALL = 2_000_000


def on_each_pattern(model: Model, plan: Plan) -> list[Move]:
    return [(plan, number, NOTHING) for number in model.patterns]


def on_shared_rows(model: Model, rng: np.random.Generator, crew: Crew) -> Iterator[Move]:
    """Moves on the uncovered items and the patterns that occur together surprisingly often."""
    n_items = len(model.columns.frequency)
    parts = np.concatenate([~np.arange(n_items), np.fromiter(model.patterns, int)])
    pairs = surprising_pairs(_rows_of_parts(model), math.log2(n_items) + EVIDENCE, rng, crew)
    for a, b in parts[pairs].tolist():
        yield Plan.JOIN, a, b
        if a >= 0:
            yield Plan.UNION, a, b


def similar_patterns(model: Model, rng: np.random.Generator, crew: Crew) -> list[list[int]]:
    """Pairs of patterns that share two items or more."""
    itemsets = [np.sort(pattern.items) for pattern in model.patterns.values()]
    membership = stack_columns(itemsets, len(model.columns.frequency))
    pairs = surprising_pairs(membership, 0.0, rng, crew)
    return np.fromiter(model.patterns, int)[pairs].tolist()


def on_shared_items(similar: list[list[int]]) -> Iterator[Move]:
    for a, b in similar:
        for plan in (Plan.UNION, Plan.FACTOR, Plan.JOIN, Plan.DIFFERENCE):
            yield plan, a, b
        yield Plan.DIFFERENCE, b, a


def replaceable(model: Model, similar: list[list[int]]) -> dict[int, list[int]]:
    """The patterns whose items nearly all lie in similar patterns, each with those heirs."""
    heirs = defaultdict(list)
    for a, b in similar:
        heirs[a].append(b)
        heirs[b].append(a)
    items = {number: set(model.patterns[number].items.tolist()) for number in heirs}
    return {
        number: others[:MAX_HEIRS]
        for number, others in heirs.items()
        if len(items[number].difference(*(items[other] for other in others[:MAX_HEIRS])))
        <= len(items[number]) // 5
    }


def _rows_of_parts(model: Model) -> sparse.csc_array:
    """Rows × (each item's uncovered ones, then each pattern's usage)."""
    columns, n_items = model.columns, len(model.columns.frequency)
    counts = [model.ones_left(), np.array([p.usage for p in model.patterns.values()], int)]
    starts = np.cumsum(np.concatenate([[0], *counts]), dtype=np.int32)
    rows, scratch = np.empty(starts[-1], np.int32), np.zeros(columns.n_words, np.uint64)
    step = max(_WORDS_PER_CALL // columns.n_words, 1)
    for first in range(0, n_items, step):
        last = min(first + step, n_items)
        _list_uncovered(columns, model.cover, first, last, scratch, rows[starts[first] :])
    for part, pattern in enumerate(model.patterns.values(), n_items):
        rows[starts[part] : starts[part + 1]] = pattern.rows()
    shape = (columns.n_rows, len(starts) - 1)
    return sparse.csc_array((np.ones(len(rows), bool), rows, starts), shape)


@lean_kernel
def _list_uncovered(
    columns: Columns, cover: Cover, first: int, last: int, covered: Words, rows: Positions
) -> None:
    count = 0
    for item in range(first, last):
        start, end = columns.starts[item], columns.starts[item + 1]
        for at in range(start, end):
            covered[columns.words[at]] = 0
        member = cover.first_member[item]
        while member >= 0:
            pattern = cover.owners[member]
            for at in range(cover.row_spans[pattern, 0], cover.row_spans[pattern, 1]):
                covered[cover.words[at]] |= cover.bits[at]
            member = cover.next_member[member]
        for at in range(start, end):
            ones = columns.bits[at] & ~covered[columns.words[at]]
            while ones:
                rows[count] = 64 * columns.words[at] + lowest_bit(ones)
                count += 1
                ones &= ones - ONE
