"""The shuffled rows from which a network grows, stored both by row and by item."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from patternsieve.core.kernels.crew import Crew
from patternsieve.core.kernels.jit import lean_kernel, lean_subroutine, subroutine

Indices = NDArray[np.int32]

# The sample has this many ones, unless that would give it too few rows.
SAMPLE_ONES, SAMPLE_ROWS = 2**22, 4096
BAND_ONES = 256  # of a row, in each band of items that is transposed by itself


class Sample(NamedTuple):
    row_bounds: Indices  # rows × 2: where each starts and stops in `items`
    items: NDArray[np.uint32]  # the whole data's, not a copy
    item_starts: Indices
    rows: NDArray[np.uint32]
    explained: NDArray[np.bool_]  # beside `rows`
    n_unexplained: NDArray[np.int64]  # by item


def draw_sample(matrix: sparse.csr_array, seed: int, crew: Crew) -> Sample:
    n_rows, n_items = matrix.shape
    n_sampled = min(n_rows, max(SAMPLE_ROWS, SAMPLE_ONES * n_rows // max(matrix.nnz, 1)))
    chosen = np.random.default_rng(seed).choice(n_rows, n_sampled, replace=False)
    row_bounds = np.column_stack([matrix.indptr[chosen], matrix.indptr[chosen + 1]])
    n_ones = np.diff(row_bounds).sum()
    sample = Sample(
        row_bounds=row_bounds,
        items=matrix.indices.view(np.uint32),
        item_starts=np.zeros(n_items + 1, np.int32),
        rows=np.empty(n_ones, np.uint32),
        explained=np.zeros(n_ones, bool),
        n_unexplained=np.zeros(n_items, np.int64),
    )
    n_bands = 1 + n_ones // (n_sampled * BAND_ONES)
    bands = list(pairwise(np.linspace(0, n_items, n_bands + 1, dtype=int).tolist()))
    crew.map(lambda band, _: _transpose(sample, *band, False), bands, crew.size)
    np.cumsum(sample.n_unexplained, out=sample.item_starts[1:])
    sample.n_unexplained.fill(0)
    crew.map(lambda band, _: _transpose(sample, *band, True), bands, crew.size)
    return sample


@lean_kernel
def _transpose(sample: Sample, first_item: int, last_item: int, lists_rows: bool) -> None:
    """Count these items' ones, and list their rows once `item_starts` has made room for them."""
    for row in range(len(sample.row_bounds)):
        items = items_of(sample, row)
        for item in items[rank(items, first_item) :]:
            if item >= last_item:
                break
            if lists_rows:
                sample.rows[sample.item_starts[item] + sample.n_unexplained[item]] = row
            sample.n_unexplained[item] += 1


@subroutine(inline="always")
def items_of(sample: Sample, row: int) -> NDArray[np.uint32]:
    return sample.items[sample.row_bounds[row, 0] : sample.row_bounds[row, 1]]


@subroutine(inline="always")
def rows_of(sample: Sample, item: int) -> NDArray[np.uint32]:
    return sample.rows[sample.item_starts[item] : sample.item_starts[item + 1]]


@lean_subroutine
def rank(items: NDArray[np.uint32], item: int) -> int:
    """How many of the ascending `items` are below `item`. np.searchsorted is slow to compile."""
    low, high = 0, len(items) if item else 0
    while low < high:
        middle = (low + high) // 2
        if items[middle] < item:
            low = middle + 1
        else:
            high = middle
    return low
