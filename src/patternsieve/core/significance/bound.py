"""The pruning bound, which the tests tighten and the enumerators obey."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.jit import inlined, lean_subroutine
from patternsieve.core.significance.fisher import TIE, Floats
from patternsieve.core.significance.lists import Indices
from patternsieve.core.significance.sample import Sample, new_sample
from patternsieve.core.significance.tables import (
    ByStratum,
    by_stratum,
    count_by_stratum,
    hypergeometric_variance,
    least_log_p,
    total_of,
)

_USUALLY_ENOUGH = 64  # rows: if so few are within reach, the others need no look


class Bound(NamedTuple):
    min_support: NDArray[np.int64]  # one number, shared by the threads; it only rises
    min_statistic: Floats  # likewise: the χ² that CMH must reach
    sample: Sample
    counts: ByStratum  # this and the next two are one thread's working memory
    excesses: Floats
    variances: Floats


def new_bound(sample: Sample, min_support: int = 1) -> Bound:
    blank = np.zeros(0)
    shared = Bound(np.array([min_support]), np.zeros(1), sample, by_stratum(sample), blank, blank)
    return for_thread(shared)


def support_bound(min_support: int) -> Bound:
    """A bound on the support alone, for enumerating without labels."""
    return new_bound(new_sample(np.ones(1, bool)), min_support)


def for_thread(bound: Bound) -> Bound:
    excesses, variances = np.zeros((2, len(bound.sample.stratum_sizes)))
    return bound._replace(counts=by_stratum(bound.sample), excesses=excesses, variances=variances)


class Reach:
    """What a pattern needs in order to reach a level: a log p-value."""

    def __init__(self, sample: Sample) -> None:
        self._stratified = sample.stratified
        if sample.stratified:
            smaller = np.minimum(
                sample.stratum_positives, sample.stratum_sizes - sample.stratum_positives
            )
            # No row adds more than this to χ².
            self._most_per_row = (
                (sample.stratum_sizes - 1)[smaller > 0] / smaller[smaller > 0]
            ).max()
        else:
            self._log_psi = least_log_p(sample)

    def log_psi(self, tables: NDArray[np.void]) -> Floats:
        """The least p-value that each table's margins allow."""
        return tables["log_psi"] if self._stratified else self._log_psi[tables["support"]]

    def min_support(self, level: float) -> int:
        if self._stratified:
            return max(math.ceil(self._min_statistic(level) / self._most_per_row), 1)
        reaches = self._log_psi <= level + TIE
        return max(int(reaches.argmax()), 1) if reaches.any() else len(reaches)

    def tighten(self, bound: Bound, level: float) -> None:
        bound.min_support[0] = self.min_support(level)
        if self._stratified:
            bound.min_statistic[0] = self._min_statistic(level)

    @staticmethod
    def _min_statistic(level: float) -> float:
        from scipy.special import ndtri_exp

        return ndtri_exp(min(level + 2 * TIE, 0.0) - math.log(2)) ** 2


@inlined
def within_reach(bound: Bound, rows: Indices) -> bool:
    """Could a pattern in these rows, or in some of them, reach the level?"""
    least = bound.min_support[0]
    if len(rows) < least and not (
        bound.sample.merged and total_of(bound.sample.copies, rows) >= least
    ):
        return False
    if not bound.sample.stratified:
        return True
    return _within_envelope(bound, rows[:_USUALLY_ENOUGH]) or (
        len(rows) > _USUALLY_ENOUGH and _within_envelope(bound, rows)
    )


@lean_subroutine
def _within_envelope(bound: Bound, rows: Indices) -> bool:
    """The lower envelope of FACS (Papaxanthos et al. 2016).

    χ² is highest when each stratum keeps none of its rows, or as many as one class can fill.
    The best choice of strata is a prefix of their order by variance per unit of excess.
    """
    sample, counts = bound.sample, bound.counts
    touched = counts.touched[: count_by_stratum(sample, rows, counts)]
    reached = False
    for side in range(2):
        n_kept = 0
        for stratum in touched:
            size, n = sample.stratum_sizes[stratum], sample.stratum_positives[stratum]
            n = size - n if side else n
            if 0 < n < size:
                kept = min(counts.supports[stratum], n)
                bound.excesses[n_kept] = kept * (size - n) / size
                bound.variances[n_kept] = hypergeometric_variance(size, n, kept)
                n_kept += 1
        reached = reached or _some_prefix_reaches(
            bound.excesses[:n_kept], bound.variances[:n_kept], bound.min_statistic[0]
        )
    for stratum in touched:
        counts.supports[stratum] = counts.positives[stratum] = 0
    return reached


@lean_subroutine
def _some_prefix_reaches(excesses: Floats, variances: Floats, statistic: float) -> bool:
    for _ in range(2):  # the order given nearly always settles it, and spares the sort
        excess = variance = 0.0
        for i in range(len(excesses)):
            excess, variance = excess + excesses[i], variance + variances[i]
            if excess * excess >= statistic * variance:
                return True
        for i in range(1, len(excesses)):
            while i and variances[i] * excesses[i - 1] < variances[i - 1] * excesses[i]:
                excesses[i - 1], excesses[i] = excesses[i], excesses[i - 1]
                variances[i - 1], variances[i] = variances[i], variances[i - 1]
                i -= 1
    return statistic == 0
