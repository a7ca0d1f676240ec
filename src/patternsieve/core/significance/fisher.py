"""Fisher's exact test, two-sided, in natural logarithms.

`table` is a record of `tables.TABLE`, of which only the margins matter here. `count` is how many
of the pattern's rows are positive.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.jit import inlined, lean_subroutine

TIE = 1e-7  # log-probabilities this close are equal
Floats = NDArray[np.float64]


@inlined
def log_probability(factorials: Floats, table: Any, count: int) -> float:
    n_negative, negatives = table.n_rows - table.n_positive, table.support - count
    return (
        (factorials[table.n_positive] - factorials[count] - factorials[table.n_positive - count])
        + (factorials[n_negative] - factorials[negatives] - factorials[n_negative - negatives])
        - (factorials[table.n_rows] - factorials[table.n_rows - table.support])
        + factorials[table.support]
    )


@lean_subroutine
def likelier_counts(factorials: Floats, table: Any, level: float) -> tuple[int, int]:
    """The interval of counts whose log-probability is above `level`; (1, 0) if there are none."""
    mode = (table.support + 1) * (table.n_positive + 1) // (table.n_rows + 2)
    if log_probability(factorials, table, mode) <= level:
        return 1, 0
    low = _last_likelier(factorials, table, level, mode, table.lowest - 1)
    return low, _last_likelier(factorials, table, level, mode, table.highest + 1)


@lean_subroutine
def _last_likelier(factorials: Floats, table: Any, level: float, inner: int, outer: int) -> int:
    while abs(outer - inner) > 1:
        middle = (inner + outer) >> 1
        if log_probability(factorials, table, middle) > level:
            inner = middle
        else:
            outer = middle
    return inner


@lean_subroutine
def fewest_of_one_class(factorials: Floats, class_size: int, most: int, level: float) -> int:
    """How many rows of a class a pattern needs to reach `level`; `most` + 1 if that is more.

    No table with fewer is less likely to be matched or exceeded than one with no other rows.
    """
    n_rows = len(factorials) - 1
    for count in range(min(most, class_size) + 1):
        ways = factorials[class_size] - factorials[class_size - count]
        if ways - (factorials[n_rows] - factorials[n_rows - count]) <= level:
            return count
    return most + 1


@lean_subroutine
def fisher_log_p(factorials: Floats, table: Any, count: int) -> float:
    """The total probability of the tables that are no likelier than this one."""
    own = log_probability(factorials, table, count)
    low, high = likelier_counts(factorials, table, own + TIE)
    if low > high:
        return 0.0
    total, n_negative = 0.0, table.n_rows - table.n_positive
    if low > table.lowest:
        first = math.exp(log_probability(factorials, table, low - 1) - own)
        total += first * _tail(table.support - low + 1, low - 1, n_negative, table.n_positive)
    if high < table.highest:
        first = math.exp(log_probability(factorials, table, high + 1) - own)
        total += first * _tail(high + 1, table.support - high - 1, table.n_positive, n_negative)
    return own + math.log(total)


@lean_subroutine
def _tail(rising: int, falling: int, rising_class: int, falling_class: int) -> float:
    """A tail's sum over its first term, as one class's count rises and the other's falls."""
    total = term = 1.0
    while term > 1e-14 * total:
        term *= (rising_class - rising) * falling / ((rising + 1) * (falling_class - falling + 1))
        total += term
        rising, falling = rising + 1, falling - 1
    return total
