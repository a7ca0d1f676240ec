"""Build a sparse matrix column by column."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def stack_columns(columns: Sequence[NDArray[np.integer]], n_rows: int) -> sparse.csc_array:
    """The boolean matrix whose columns have their ones in these rows."""
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    rows = np.concatenate([np.empty(0, np.int32), *columns], dtype=np.int32)
    return sparse.csc_array((np.ones(len(rows), bool), rows, starts), (n_rows, len(columns)))
