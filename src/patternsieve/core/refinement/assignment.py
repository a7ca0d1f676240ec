"""The one rule that decides which rows use which pattern, from the itemsets alone.

Longer patterns go first. In the first sweep a row uses a pattern if it holds all of it. Each later
sweep lets every pattern choose its rows again by likelihood ratio, given the others. Every step is
a function of one row and of a few weights, so replaying the steps assigns new rows just as the
training rows were.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from patternsieve.core.kernels.bits import popcount
from patternsieve.core.kernels.jit import kernel
from patternsieve.core.progress import progress_bar
from patternsieve.core.refinement.columns import Columns, Counts, Positions
from patternsieve.core.refinement.drafts import choose_rows, discard, is_enriched, toggle, weigh
from patternsieve.core.refinement.model import Cover, Model, Pattern
from patternsieve.core.refinement.window import (
    ALL_ROWS,
    Window,
    count_both,
    new_window,
    open_window,
    read_draft,
    recount,
    usage_of,
    window_length,
    write_counts,
)

MAX_SWEEPS = 8
TOLERANCE = 1e-4
# Exact matches leave no covered zero, and an error rate of zero would never admit one.
OPENING_ERROR = 0.05
_EXACT = np.array([-1e30, 1], np.float32)
_EXACTLY, _ESTIMATE, _REPLAY = range(3)


class Step(NamedTuple):
    """One pattern's choice of rows."""

    weights: NDArray[np.float32]  # items × (bits saved by covering a zero, a one)
    price: float
    covers: NDArray[np.bool_]  # an item that is no more frequent in the rows covers nothing


class Measures(NamedTuple):
    bits_saved: float
    support: int
    present: Counts


class Assignment:
    """Distinct itemsets in the rule's order, and a model of the rows that use each."""

    def __init__(self, columns: Columns, itemsets: list[Positions]) -> None:
        self.itemsets = itemsets
        self.model = Model(columns)
        self.sweeps: list[list[Step]] = []
        self._numbers = [-1] * len(itemsets)
        self._window = new_window(columns, max(map(len, itemsets), default=0))

    def pattern(self, index: int) -> Pattern:
        return self.model.patterns[self._numbers[index]]

    def length(self) -> float:
        return self.model.length(dict(zip(self._numbers, map(len, self.itemsets), strict=True)))

    def measure(self, index: int) -> Measures:
        """What the description would grow by without this pattern, and how its items occur."""
        items, model = self.itemsets[index], self.model
        present = np.empty(len(items), np.int64)
        number = self._numbers[index]
        saved, support = _measure(model.columns, model.cover, self._window, items, number, present)
        idle = len(items) - len(self.pattern(index).items)
        naming = idle * np.log2(len(model.columns.frequency))
        naming += np.log2(model.columns.n_rows) if idle == len(items) else 0
        return Measures(saved - naming, support, present)

    def step(self, index: int, step: Step, mode: int, least_error: float) -> tuple[Step, float]:
        """Choose one pattern's rows. Return the step as taken, and the bits that it saved."""
        model, window, number = self.model, self._window, self._numbers[index]
        price, saved, changed = _choose(
            model.columns,
            model.cover,
            window,
            self.itemsets[index],
            number,
            *step,
            mode,
            least_error,
        )
        if changed or number < 0:
            if number >= 0:
                model.remove(number)
            self._numbers[index] = model.add(read_draft(window, 0))
            write_counts(window, model)
        return Step(step.weights, price, step.covers), saved


def assign(columns: Columns, itemsets: Iterable[ArrayLike]) -> Assignment:
    """Apply the rule. The itemsets' order and repeats make no difference."""
    distinct = {tuple(np.unique(itemset).tolist()) for itemset in itemsets}
    ordered = sorted((items for items in distinct if len(items) > 1), key=lambda s: (-len(s), s))
    assignment = Assignment(columns, [np.array(items, np.int32) for items in ordered])
    total = 0.0
    with progress_bar("Assigning rows", unit=" patterns") as bar:
        for sweep in range(MAX_SWEEPS):
            mode = _ESTIMATE if sweep else _EXACTLY
            steps, saved = [], 0.0
            for index, items in enumerate(ordered):
                blank = Step(np.full((len(items), 2), _EXACT), 0.0, np.ones(len(items), bool))
                step, bits = assignment.step(index, blank, mode, OPENING_ERROR * (sweep == 1))
                steps.append(step)
                saved += bits
                bar.update()
            assignment.sweeps.append(steps)
            total += saved
            if sweep > 1 and saved <= TOLERANCE * abs(total):
                break
    return assignment


def replay(columns: Columns, itemsets: list[Positions], sweeps: list[list[Step]]) -> Assignment:
    """Assign new rows by the steps that `assign` took. Each row's result is its own."""
    assignment = Assignment(columns, itemsets)
    for steps in sweeps:
        for index, step in enumerate(steps):
            # Copies, since a model that was loaded from a memory map is read-only.
            writable = Step(np.array(step.weights), step.price, np.array(step.covers))
            assignment.step(index, writable, _REPLAY, 0.0)
    return assignment


@kernel(_nrt=False)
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
    least_error: float,
) -> tuple[float, float, bool]:
    draft, none = np.int64(0), np.int64(-1)
    open_window(columns, cover, window, items, number, none)
    before, changed = window_length(window), False
    for slot in range(len(items)):
        changed |= not window.members[draft, slot]
        window.members[draft, slot] = True
    if changed:
        for slot in range(len(items)):
            recount(window, slot)
    if mode == _ESTIMATE:
        price = weigh(window, draft, least_error)
    for slot in range(len(items)):
        for value in range(2):
            if mode == _ESTIMATE:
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


@kernel(_nrt=False)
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
