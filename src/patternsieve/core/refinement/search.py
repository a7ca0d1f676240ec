"""Refine itemsets by local search on description length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.kernels.crew import Crew
from patternsieve.core.progress import progress_bar
from patternsieve.core.recovery import as_itemsets
from patternsieve.core.refinement.assignment import Assignment, assign
from patternsieve.core.refinement.columns import Columns, Positions, columns_of
from patternsieve.core.refinement.descent import TOLERANCE, Descent
from patternsieve.core.refinement.model import Model

MAX_DESCENTS = 2
SMALL_DATA = 1_000_000  # ones
FEW_ROUNDS = 4


class Outcome(NamedTuple):
    length: float
    itemsets: list[Positions]


def refine(
    data: Transactions, itemsets: Sequence[NDArray[np.integer]], n_threads: int
) -> list[Positions]:
    """Itemsets, as column positions, whose description is no longer than that of the given ones.

    The search also runs from an empty start and, if the two end apart, from both ends pooled. The
    shortest description wins. Large data whose given itemsets settled within a few rounds is
    spared all that.
    """
    columns = columns_of(data)
    with Crew(n_threads) as crew:
        given, rounds = _search(columns, itemsets, crew)
        if not len(itemsets) or (data.matrix.nnz > SMALL_DATA and rounds <= FEW_ROUNDS):
            return given.itemsets
        outcomes = [given, fresh := _search(columns, [], crew)[0]]
        if as_itemsets(given.itemsets) != as_itemsets(fresh.itemsets):
            outcomes.append(_search(columns, given.itemsets + fresh.itemsets, crew)[0])
    return _shortest(outcomes).itemsets


def _shortest(outcomes: list[Outcome]) -> Outcome:
    return min(outcomes, key=lambda outcome: outcome.length)


def _search(
    columns: Columns, itemsets: Sequence[NDArray[np.integer]], crew: Crew
) -> tuple[Outcome, int]:
    """The best of the empty model, the start and each descent's end; and the rounds taken.

    Moves carry their rows along, whereas the score assigns rows afresh from the itemsets. Where the
    two lengths differ, another descent starts from the score's rows.
    """
    rng, empty, rounds = np.random.default_rng(0), Model(columns).length(), 0
    assignment = assign(columns, itemsets)
    outcomes = [Outcome(empty, []), Outcome(assignment.length(), assignment.itemsets)]
    for _ in range(MAX_DESCENTS):
        model = assignment.model
        with progress_bar("Refining", unit=" moves") as bar:
            rounds += Descent(model, rng, crew, bar).run()
        reached, found = model.length(), [pattern.items for pattern in model.patterns.values()]
        if as_itemsets(found) == as_itemsets(assignment.itemsets):
            break
        assignment = _prune(columns, found)
        outcomes.append(Outcome(assignment.length(), assignment.itemsets))
        if abs(outcomes[-1].length - reached) <= TOLERANCE * abs(empty - reached):
            break
    return _shortest(outcomes), rounds


def _prune(columns: Columns, itemsets: list[Positions]) -> Assignment:
    """Assign the rows, dropping itemsets until each one that is left saves bits."""
    while True:
        assignment = assign(columns, itemsets)
        itemsets = [
            items
            for index, items in enumerate(assignment.itemsets)
            if assignment.measure(index).bits_saved > 0
        ]
        if len(itemsets) == len(assignment.itemsets):
            return assignment
