"""Refine itemsets by local search on description length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.kernels.crew import Crew
from patternsieve.core.progress import progress_bar
from patternsieve.core.refinement.assignment import Assignment, assign
from patternsieve.core.refinement.columns import Columns, Positions, columns_of
from patternsieve.core.refinement.descent import TOLERANCE, Descent
from patternsieve.core.refinement.model import Model

MAX_DESCENTS = 3
SMALL_DATA = 1_000_000  # ones
FEW_ROUNDS = 4


class Outcome(NamedTuple):
    length: float
    itemsets: list[Positions]
    rounds: int


def refine(
    data: Transactions, itemsets: Sequence[NDArray[np.integer]], n_threads: int
) -> list[Positions]:
    """Itemsets, as column positions, whose description is no longer than that of the given ones.

    The search also runs from an empty start, and the shorter result wins. That is skipped where it
    would cost much and change little: on large data whose given itemsets needed few rounds.
    """
    columns = columns_of(data)
    with Crew(n_threads) as crew:
        best = _search(columns, itemsets, crew)
        if len(itemsets) and (data.matrix.nnz <= SMALL_DATA or best.rounds > FEW_ROUNDS):
            best = min(best, _search(columns, [], crew), key=lambda outcome: outcome.length)
    return best.itemsets


def _search(columns: Columns, itemsets: Sequence[NDArray[np.integer]], crew: Crew) -> Outcome:
    """Moves carry their rows along, whereas the score assigns rows afresh from the itemsets.

    So each descent is judged by the score, and where the two differ, another starts from its rows.
    """
    rng, empty = np.random.default_rng(0), Model(columns).length()
    assignment = assign(columns, itemsets)
    outcomes, rounds = [(empty, []), (assignment.length(), assignment.itemsets)], 0
    for _ in range(MAX_DESCENTS):
        model = assignment.model
        with progress_bar("Refining", unit=" moves") as bar:
            rounds += Descent(model, rng, crew, bar).run()
        assignment = _prune(columns, [pattern.items for pattern in model.patterns.values()])
        length = assignment.length()
        outcomes.append((length, assignment.itemsets))
        if abs(length - model.length()) <= TOLERANCE * abs(empty - length):
            break
    return Outcome(*min(outcomes, key=lambda outcome: outcome[0]), rounds)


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
