"""The shuffled rows from which a network grows, stored both by row and by item."""

from functools import partial
from itertools import pairwise, product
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
    # Bands of items keep the writes in cache. Where they are too few to share, the rows split too.
    n_bands = 1 + n_ones // (n_sampled * BAND_ONES)
    n_parts = -(-crew.size // n_bands)
    places = np.zeros((n_parts, n_items), np.int32)
    tiles = list(product(enumerate(_spans(n_sampled, n_parts)), _spans(n_items, n_bands)))

    def transpose(lists_rows: bool, tile: tuple, _thread: int) -> None:
        (part, rows), items = tile
        _transpose(sample, *rows, *items, places[part], lists_rows)

    crew.map(partial(transpose, False), tiles)
    sample.n_unexplained[:] = places.sum(axis=0)
    np.cumsum(sample.n_unexplained, out=sample.item_starts[1:])
    places[:] = sample.item_starts[:-1] + places.cumsum(axis=0) - places
    crew.map(partial(transpose, True), tiles)
    return sample


def _spans(length: int, n_spans: int) -> list[tuple[int, int]]:
    return list(pairwise(np.linspace(0, length, n_spans + 1, dtype=int).tolist()))


@lean_kernel
def _transpose(
    sample: Sample,
    first_row: int,
    last_row: int,
    first_item: int,
    last_item: int,
    places: Indices,
    lists_rows: bool,
) -> None:
    """Advance each item's place past its ones in this tile, and perhaps list their rows there."""
    for row in range(first_row, last_row):
        items = items_of(sample, row)
        for item in items[rank(items, first_item) :]:
            if item >= last_item:
                break
            if lists_rows:
                sample.rows[places[item]] = row
            places[item] += 1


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
