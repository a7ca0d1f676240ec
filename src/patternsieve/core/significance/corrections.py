"""Three ways to a threshold that controls the family-wise error."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial

import numpy as np

from patternsieve.core.significance.counters import PermutedLabels
from patternsieve.core.significance.fisher import TIE, Floats
from patternsieve.core.significance.judge import new_judge
from patternsieve.core.significance.listing import Listing
from patternsieve.core.significance.lists import fingerprints
from patternsieve.core.significance.permutations import blocks, permute, positives_in
from patternsieve.core.significance.search import Cutoff, Search
from patternsieve.core.significance.space import Batch
from patternsieve.core.significance.tables import new_calculator, tabulate
from patternsieve.core.significance.tester import lower_minima, new_tester

_FIRST_BLOCK = 4  # times the rank: with fewer permutations the level would hardly fall
_FASTWY_START = -32.0
_FASTWY_MEMORY = 16  # permutations


def westfall_young_light(
    search: Search,
    n_permutations: int,
    seed: int,
    rank: int,
    listing: Listing | None = None,
    level: float = 0.0,
) -> Floats:
    """The `rank` lowest of the permutations' least log p-values (Llinares-López et al. 2015).

    One walk serves a whole block of permutations, and skips what cannot reach the `rank`-th lowest
    so far. A minimum above the starting `level` is given as 0.
    """
    minima, cutoff = np.zeros(n_permutations), Cutoff(search, level)

    def visit(labels: PermutedLabels, block: range, batches: Iterator[Batch]) -> None:
        tester = new_tester(search.sample, labels, len(block))
        judge, shared = new_judge(search.sample, 0.0), minima[block.start : block.stop]
        lists = listing is not None and block.stop == n_permutations
        for batch in batches:
            tables = tabulate(judge.calculator, batch.rows, cutoff.level if lists else -math.inf)
            reached = cutoff.level + TIE, cutoff.bound.min_statistic[0]
            if lower_minima(tester, judge.calculator, batch.rows, batch.parents, tables, *reached):
                with cutoff.lock:
                    np.minimum(shared, tester.minima, out=shared)
                    cutoff.lower(np.partition(minima, rank - 1)[rank - 1])
            if listing and lists:
                listing.add(batch, tables, judge._replace(level=cutoff.level - TIE))

    if listing:
        listing.complete = True
    first_block = _FIRST_BLOCK * rank if level == 0 else 0  # a level that is given prunes at once
    for block in blocks(search.sample, n_permutations, first_block):
        search.walk(cutoff, partial(visit, permute(search, seed, block), block))
    return np.sort(minima)[:rank]


def fastwy(search: Search, n_permutations: int, seed: int, rank: int) -> Floats:
    """The same minima, by walks of their own for each permutation (Terada et al. 2013).

    A walk starts at a level that most of the last few minima were below. The level is raised, and
    the support so lowered, until no pattern that was skipped could do better.
    """
    recent = deque([_FASTWY_START], _FASTWY_MEMORY)

    def minimum_of(labels: PermutedLabels, lane: int) -> float:
        calculator = new_calculator(search.sample._replace(positives=positives_in(labels, lane)))
        least, level = 0.0, sorted(recent)[3 * len(recent) // 4]

        def visit(cutoff: Cutoff, batches: Iterator[Batch]) -> None:
            nonlocal least
            for batch in batches:
                least = min(least, tabulate(calculator, batch.rows, least)["log_p"].min())
                cutoff.lower(least)

        while True:
            cutoff = Cutoff(search, level)
            search.walk(cutoff, partial(visit, cutoff), n_threads=1)
            if least <= level:
                recent.append(least)
                return least
            level = min(least, level / 2 if level < -1 else 0.0)

    minima: list[float] = []
    for block in blocks(search.sample, n_permutations, 0):
        minima += search.map(partial(minimum_of, permute(search, seed, block)), range(len(block)))
    return np.sort(minima)[:rank]


def tarone(search: Search, alpha: float) -> tuple[float, int]:
    """The highest log level d at which d × (patterns that can reach d) ≤ α, and their number."""
    cutoff = Cutoff(search, math.log(alpha))
    merging = search.space.merges_equals
    least_ps, identities = [np.zeros(0)], [np.zeros(0, np.uint64)]
    n_settled = n_waiting = 0

    def settle() -> None:
        nonlocal n_settled, n_waiting
        values, keys = np.concatenate(least_ps), np.concatenate(identities)
        if merging:
            keys, firsts = np.unique(keys, return_index=True)
            values = values[firsts]
        ascending = np.sort(values)
        # The m-th lowest value allows any level below itself, and any up to α/m.
        allowed = np.maximum(ascending - 2 * TIE, np.log(alpha / np.arange(1, len(values) + 1)))
        cutoff.lower(allowed.min(initial=0.0))
        testable = values <= cutoff.level + TIE
        least_ps[:], identities[:] = [values[testable]], [keys[testable] if merging else keys]
        n_settled, n_waiting = len(least_ps[0]), 0

    def visit(batches: Iterator[Batch]) -> None:
        nonlocal n_waiting
        calculator = new_calculator(search.sample)
        for batch in batches:
            values = search.reach.log_psi(tabulate(calculator, batch.rows, -math.inf))
            keys = [fingerprints(batch.rows)] if merging else []
            with cutoff.lock:
                least_ps.append(values)
                identities.extend(keys)
                n_waiting += len(values)
                if 4 * n_waiting > n_settled:
                    settle()

    search.walk(cutoff, visit)
    settle()
    return cutoff.level, n_settled
