"""The one rule that decides which rows use which pattern, from the itemsets alone.

In the first sweep, longest pattern first, a row uses a pattern if it holds all of it. In each later
sweep every pattern chooses its rows again by likelihood ratio, given the others. Those go shortest
first, so that a pattern keeps its noisy rows from its supersets. Each step is a function of one row
and a few weights, so replaying the steps assigns new rows just as the training rows were.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from patternsieve.core.kernels.bits import popcount
from patternsieve.core.kernels.jit import lean_kernel
from patternsieve.core.progress import progress_bar
from patternsieve.core.refinement.columns import Columns, Counts, Positions
from patternsieve.core.refinement.drafts import choose_rows, discard, is_enriched, toggle, weigh
from patternsieve.core.refinement.lengths import pattern_length
from patternsieve.core.refinement.model import Cover, Model, Pattern
from patternsieve.core.refinement.window import (
    ALL_ROWS,
    Window,
    count_both,
    new_window,
    open_window,
    read_change,
    recount,
    usage_of,
    window_length,
)

MAX_SWEEPS = 8
TOLERANCE = 1e-4
# Exact matches leave no covered zero, and an error rate of zero would never admit one.
OPENING_ERROR = 0.05
_EXACT = np.array([-1e30, 1], np.float32)
_UNUSED = Pattern(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.uint64))
_EXACTLY, _OPENING, _ESTIMATE, _REPLAY = range(4)  # the first three are by sweep


class Step(NamedTuple):
    """One itemset's choice of rows."""

    itemset: int
    weights: NDArray[np.float32]  # items × (bits saved by covering a zero, a one)
    price: float
    covers: NDArray[np.bool_]  # an item that is no more frequent in the rows covers nothing


class Measures(NamedTuple):
    bits_saved: float  # what the description would grow by without the pattern
    support: int
    present: Counts  # for each item, the rows that use the pattern and hold it


class Assignment:
    """Distinct itemsets in the rule's order, and a model of the rows that use each."""

    def __init__(self, columns: Columns, itemsets: list[Positions]) -> None:
        self.itemsets = itemsets
        self.model = Model(columns)
        self.steps: list[Step] = []
        self._numbers = [-1] * len(itemsets)
        self._window = new_window(columns, max(map(len, itemsets), default=0))

    def pattern(self, index: int) -> Pattern:
        """The items that the itemset covers, and its rows."""
        return self.model.patterns.get(self._numbers[index], _UNUSED)

    def length(self) -> float:
        return self.model.length() + sum(map(self._idle_length, range(len(self.itemsets))))

    def measure(self, index: int) -> Measures:
        items, number, model = self.itemsets[index], self._numbers[index], self.model
        present = np.empty(len(items), np.int64)
        saved, support = _measure(model.columns, model.cover, self._window, items, number, present)
        return Measures(saved - self._idle_length(index), support, present)

    def _idle_length(self, index: int) -> float:
        """The bits that name what the itemset holds but does not cover."""
        columns, covering = self.model.columns, len(self.pattern(index).items)
        idle = len(self.itemsets[index]) - covering
        if covering:
            return idle * math.log2(len(columns.frequency))
        return pattern_length(idle, 0, columns.n_rows, len(columns.frequency))

    def take(self, step: Step, mode: int) -> float:
        """Let one itemset choose its rows, and record the step. Return the bits that it saved."""
        model, window = self.model, self._window
        items, number = self.itemsets[step.itemset], self._numbers[step.itemset]
        weights, covers = np.array(step.weights), np.array(step.covers)
        price, saved, changed = _choose(
            *(model.columns, model.cover, window, items, number),
            *(weights, step.price, covers, mode),
        )
        if changed:
            change = read_change(window, [number], model.next_number)
            model.apply(change)
            self._numbers[step.itemset] = next(iter(change.added), -1)
        self.steps.append(Step(step.itemset, weights, price, covers))
        return saved


def assign(columns: Columns, itemsets: Iterable[ArrayLike]) -> Assignment:
    """Apply the rule. The itemsets' order and repeats make no difference."""
    distinct = {tuple(sorted(set(np.asarray(itemset).tolist()))) for itemset in itemsets}
    ordered = sorted((items for items in distinct if len(items) > 1), key=lambda s: (-len(s), s))
    assignment = Assignment(columns, [np.array(items, np.int32) for items in ordered])
    exact = [
        Step(index, np.full((len(items), 2), _EXACT), 0.0, np.ones(len(items), bool))
        for index, items in enumerate(ordered)
    ]
    total = 0.0
    with progress_bar("Assigning rows", unit=" patterns") as bar:
        for sweep in range(MAX_SWEEPS):
            saved = 0.0
            for step in reversed(exact) if sweep else exact:
                saved += assignment.take(step, min(sweep, _ESTIMATE))
                bar.update()
            total += saved
            if sweep > 1 and saved <= TOLERANCE * abs(total):
                break
    return assignment


def replay(columns: Columns, itemsets: list[Positions], steps: list[Step]) -> Assignment:
    """Assign new rows by the steps that `assign` took. No row affects another."""
    # Copies, since a model that was loaded from a memory map is read-only.
    assignment = Assignment(columns, [np.array(items) for items in itemsets])
    for step in steps:
        assignment.take(step, _REPLAY)
    return assignment


@lean_kernel
def _choose(
    columns: Columns,
    cover: Cover,
    window: Window,
    items: Positions,
    number: int,
    weights: NDArray[np.float32],
    price: float,
    covers: NDArray[np.bool_],
    mode: int,
) -> tuple[float, float, bool]:
    """Choose draft 0's rows, and fill in what the mode leaves open of `weights` and `covers`.

    Return the price, the bits saved, and whether the pattern changed.
    """
    draft, none = np.int64(0), np.int64(-1)
    open_window(columns, cover, window, items, number, none)
    before, changed = window_length(window), False
    for slot in range(len(items)):
        changed |= not window.members[draft, slot]
        window.members[draft, slot] = True
    if changed:
        for slot in range(len(items)):
            recount(window, slot)
    estimates = mode in (_OPENING, _ESTIMATE)
    if estimates:
        price = weigh(window, draft, OPENING_ERROR if mode == _OPENING else 0.0)
        if mode == _OPENING and not usage_of(window, draft):
            price = 0.0  # a long and noisy pattern may have no exact match to learn its odds from
    for slot in range(len(items)):
        for value in range(2):
            if estimates:
                weights[slot, value] = window.weights[slot, value]
            window.weights[slot, value] = weights[slot, value]
    changed |= choose_rows(window, draft, price)
    usage = usage_of(window, draft)
    for slot in range(len(items)):
        if mode != _REPLAY:
            covers[slot] = is_enriched(window, draft, slot, usage)
        if not covers[slot]:
            toggle(window, draft, slot)
            changed = True
    return price, before - window_length(window), changed


@lean_kernel
def _measure(
    columns: Columns, cover: Cover, window: Window, items: Positions, number: int, present: Counts
) -> tuple[float, int]:
    open_window(columns, cover, window, items, number, np.int64(-1))
    support = 0
    for place in range(window.state[0].n_words):
        holding_all = ALL_ROWS
        for slot in range(len(items)):
            holding_all &= window.ones[slot, place]
        support += popcount(holding_all)
    for slot in range(len(items)):
        present[slot] = count_both(window, window.rows[0], window.ones[slot])
    return discard(window, np.int64(0), np.bool_(False)), support
