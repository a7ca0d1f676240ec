"""What an enumerator of patterns and the tests hand to each other."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.significance.bound import Bound
from patternsieve.core.significance.judge import Flags, Judge
from patternsieve.core.significance.lists import Indices, Lists

MAX_BATCH = 8192  # patterns


class Batch(NamedTuple):
    """Patterns in depth-first order. The arrays may be reused once the next batch is asked for."""

    rows: Lists  # the rows that hold each pattern, ascending
    codes: Lists  # what each pattern is, in the enumerator's own canonical form
    sizes: Indices  # items or edges
    parents: Indices  # an earlier pattern of this batch that holds all its rows, or -1


class PatternSpace(Protocol):
    """All the patterns of one kind in one dataset."""

    merges_equals: bool  # whether patterns with the same rows count as one, the smallest

    def walkers(self, bound: Bound, n_threads: int) -> list[Iterator[Batch]]:
        """At most one iterator per thread. Together they yield each pattern within `bound` once."""

    def describe(self, codes: Lists) -> NDArray[np.object_]:
        """The patterns as users see them."""

    def improves(self, codes: Lists, judge: Judge, check: Callable[[], None]) -> Flags:
        """Whether `judge` accepts each pattern against each of its rests.

        `check` is called often, and raises if the search has to end.
        """


def batch_limits() -> Iterator[int]:
    """Batches start small, since the bound is loose until some patterns have been tested."""
    limit = 1
    while True:
        yield limit
        limit = min(4 * limit, MAX_BATCH)
