"""Refine itemsets by local search on description length."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.data.transactions import Transactions
from patternsieve.core.kernels.crew import Crew
from patternsieve.core.progress import progress_bar
from patternsieve.core.refinement.assignment import assign
from patternsieve.core.refinement.columns import Columns, Positions, columns_of
from patternsieve.core.refinement.descent import Descent
from patternsieve.core.refinement.model import Model
from patternsieve.core.refinement.proposals import Proposer

SMALL_DATA = 250_000  # ones
# Splitting a pattern's rows among several longer ones may pay only once the last has gone. So in
# every other round, a join may lose this many bits for each of its rows.
BONUSES = (1.0, 0.0, 0.5, 0.0)
MEMORY = 4  # rounds
PATIENCE = 2
TOLERANCE = 5e-3  # of the bits saved or the bits left, whichever are fewer


class Outcome(NamedTuple):
    length: float
    itemsets: list[Positions]


def refine(
    data: Transactions, itemsets: Sequence[NDArray[np.integer]], n_threads: int
) -> list[Positions]:
    """Itemsets, as column positions, whose description is no longer than that of the given ones.

    On small data the search first runs from an empty start, and what it finds joins the given ones.
    """
    columns = columns_of(data)
    with Crew(n_threads) as crew, progress_bar("Refining", unit=" moves") as bar:
        if not len(itemsets) or data.matrix.nnz > SMALL_DATA:
            return _search(itemsets, Descent(columns, crew, bar)).itemsets
        given, fresh = assign(columns, itemsets), _search([], Descent(columns, crew, bar))
        pooled = _search(given.itemsets + fresh.itemsets, Descent(columns, crew, bar))
    return _shortest(fresh, pooled, Outcome(given.length(), given.itemsets)).itemsets


def _shortest(*outcomes: Outcome) -> Outcome:
    return min(outcomes, key=lambda outcome: outcome.length)


def _search(itemsets: Sequence[NDArray[np.integer]], descent: Descent) -> Outcome:
    """The best of the empty model, the start and each round's end.

    Moves carry their rows along, whereas the score assigns rows afresh from the itemsets. Each
    round starts from the score's rows, which also shakes the model out of its local optimum.
    """
    columns = descent.columns
    empty, assignment = Outcome(Model(columns).length(), []), assign(columns, itemsets)
    best = start = Outcome(assignment.length(), assignment.itemsets)
    lengths = [start.length]
    for number in count():
        if number % MEMORY == 0:
            proposer = Proposer(len(columns.frequency), descent.crew)
        descent.improve(assignment.model, proposer, BONUSES[number % len(BONUSES)])
        found = assignment.model.itemsets()
        if set(map(bytes, found)) == set(map(bytes, assignment.itemsets)):
            if best.itemsets is assignment.itemsets:
                return _shortest(empty, best)
            break
        assignment = assign(columns, found)
        best = _shortest(best, Outcome(assignment.length(), assignment.itemsets))
        lengths.append(best.length)
        enough = TOLERANCE * min(best.length, abs(empty.length - best.length))
        if number >= PATIENCE and lengths[-1 - PATIENCE] - best.length <= enough:
            break
    return _shortest(empty, _prune(columns, best.itemsets), start)


def _prune(columns: Columns, itemsets: list[Positions]) -> Outcome:
    """Drop itemsets until each one that is left saves bits."""
    while True:
        assignment = assign(columns, itemsets)
        pays = assignment.measure().bits_saved > 0
        if pays.all():
            return Outcome(assignment.length(), assignment.itemsets)
        itemsets = [assignment.itemsets[index] for index in np.flatnonzero(pays)]
