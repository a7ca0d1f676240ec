"""Exact p-values for the Cochran-Mantel-Haenszel test, where its χ² tail could mislead.

That tail is far too small for a rare pattern in unbalanced strata. Permutations allow for this, but
Tarone's correction takes p-values at their word.
"""

import math
from typing import Any

import numpy as np

from patternsieve.core.kernels.jit import kernel, subroutine
from patternsieve.core.significance.fisher import TIE, Floats, log_probability
from patternsieve.core.significance.judge import Flags, Judge, Tabulated
from patternsieve.core.significance.lists import Indices, Lists
from patternsieve.core.significance.tables import count_by_stratum, fill_plain

_BEYOND_DOUBT = math.log(1e-6)  # of the threshold
_NEGLIGIBLE = math.log(1e-18)  # likewise


def passes_exactly(patterns: Tabulated, _codes: Lists, judge: Judge) -> Flags:
    """Raise each p-value to the exact one, unless a bound puts that far below the threshold."""
    _raise_to_exact(patterns, judge)
    return patterns.tables["log_p"][patterns.picks] <= judge.level


@kernel
def _raise_to_exact(patterns: Tabulated, judge: Judge) -> None:
    for i in patterns.picks:
        table = patterns.tables[i]
        # The count is a sum of independent coin flips, so Bennett's inequality holds for it.
        ratio = abs(table.positives - table.expected) / table.variance
        at_most = math.log(2) - table.variance * ((1 + ratio) * math.log1p(ratio) - ratio)
        if at_most > judge.level + _BEYOND_DOUBT:
            rows = patterns.rows.values[patterns.rows.starts[i] : patterns.rows.starts[i + 1]]
            table.log_p = max(table.log_p, math.log(_as_far_or_farther(judge, rows, table)))


@subroutine
def _as_far_or_farther(judge: Judge, rows: Indices, table: Any) -> float:
    """Convolve the strata's hypergeometric laws, and sum both tails."""
    sample, counts, margins = judge.calculator.sample, judge.rest_counts, judge.within[0]
    negligible = math.exp(judge.level + _NEGLIGIBLE)
    law, lowest = np.ones(1), 0  # of the count so far, from `lowest` up
    for stratum in counts.touched[: count_by_stratum(sample, rows, counts)]:
        size, n_positive = sample.stratum_sizes[stratum], sample.stratum_positives[stratum]
        fill_plain(size, n_positive, counts.supports[stratum], counts.positives[stratum], margins)
        counts.supports[stratum] = counts.positives[stratum] = 0
        summed = np.zeros(len(law) + margins.highest - margins.lowest)
        for count in range(margins.lowest, margins.highest + 1):
            chance = math.exp(log_probability(sample.log_factorials, margins, count))
            shifted = summed[count - margins.lowest :]
            for at in range(len(law) if chance > negligible else 0):
                shifted[at] += chance * law[at]
        first, end = _span_above(summed, negligible)
        law, lowest = summed[first:end], lowest + margins.lowest + first
    total, distance = 0.0, abs(table.positives - table.expected) - TIE
    for at in range(len(law)):
        total += law[at] * (abs(lowest + at - table.expected) >= distance)
    return total


@subroutine
def _span_above(law: Floats, least: float) -> tuple[int, int]:
    first, end = 0, len(law)
    while law[first] < least:
        first += 1
    while law[end - 1] < least:
        end -= 1
    return first, end
