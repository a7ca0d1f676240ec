"""The labelled rows, as the tests see them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.kernels.jit import lean_kernel
from patternsieve.core.significance.lists import Indices


class Sample(NamedTuple):
    """Identical rows of one stratum may be merged: enumerators and tests then see one row."""

    copies: Indices  # by row
    positives: Indices  # by row: how many of its copies are positive
    strata: Indices  # by row
    stratum_sizes: NDArray[np.int64]
    stratum_positives: NDArray[np.int64]
    n_rows: int  # with every copy
    n_positive: int
    merged: bool
    stratified: bool  # Cochran-Mantel-Haenszel's test rather than Fisher's
    log_factorials: NDArray[np.float64]
    row_of: Indices  # for each row of the data, the row that stands for it


def new_sample(
    positive: NDArray[np.bool_], strata: Indices | None = None, row_of: Indices | None = None
) -> Sample:
    n_rows, stratified = len(positive), strata is not None
    strata = np.zeros(n_rows, np.int32) if strata is None else strata
    row_of = np.arange(n_rows, dtype=np.int32) if row_of is None else row_of
    copies = np.bincount(row_of).astype(np.int32)
    merged_strata = np.empty_like(copies)
    merged_strata[row_of] = strata
    stratum_sizes = np.bincount(strata)
    log_factorials = np.empty(n_rows + 1)
    _fill_log_factorials(log_factorials)
    return Sample(
        copies,
        np.bincount(row_of[positive], minlength=len(copies)).astype(np.int32),
        merged_strata,
        stratum_sizes,
        np.bincount(strata[positive], minlength=len(stratum_sizes)),
        n_rows,
        int(positive.sum()),
        len(copies) < n_rows,
        stratified,
        log_factorials,
        row_of,
    )


@lean_kernel
def _fill_log_factorials(values: NDArray[np.float64]) -> None:
    for n in range(len(values)):
        values[n] = math.lgamma(n + 1.0)
