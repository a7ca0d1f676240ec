"""Find a matrix's columns that go together surprisingly often, without a table of all pairs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from patternsieve.core.kernels.crew import Crew
from patternsieve.core.kernels.jit import lean_kernel
from patternsieve.core.refinement.columns import Counts, Positions
from patternsieve.core.refinement.lengths import surprise
from patternsieve.core.refinement.sketches import similar_columns

PARTNERS = 2
LEAST_SAMPLE, LARGEST_SAMPLE = 48, 4096  # rows of a column
# Samples grow until a scan takes this many steps for each one in the matrix, plus a few more.
STEPS_PER_ONE, FREE_STEPS = 8, 10_000_000
# Past this many steps for each one, even with the least sample, sketches take over.
WIDE_STEPS_PER_ONE = 400
_STEPS_PER_CALL = 5_000_000


class Lists(NamedTuple):
    """List i is values[starts[i]:starts[i + 1]], in rising order."""

    starts: Positions
    values: Positions


class Partners(NamedTuple):
    """For each column, some other columns or -1, and the bits of surprise at each."""

    columns: Counts
    bits: NDArray[np.float64]


def surprising_pairs(
    matrix: sparse.csc_array, evidence: float, rng: np.random.Generator, crew: Crew
) -> Counts:
    """Pairs of columns, the lower first, with more than `evidence` bits of surprise; best first."""
    n_columns, lengths = matrix.shape[1], np.diff(matrix.indptr)
    # A one of the matrix, picked at random, lies in a row of this length.
    row_lengths = matrix @ np.ones(n_columns, np.float32)
    row_length = np.square(row_lengths, dtype=float).sum() / max(matrix.nnz, 1)

    def steps(sample: int) -> float:
        return np.minimum(lengths, sample).sum() * row_length

    sample = LARGEST_SAMPLE
    while sample > LEAST_SAMPLE and steps(sample) > STEPS_PER_ONE * matrix.nnz + FREE_STEPS:
        sample = max(sample * 3 // 4, LEAST_SAMPLE)
    if steps(sample) > WIDE_STEPS_PER_ONE * matrix.nnz + 50 * FREE_STEPS:
        neighbours, bits = similar_columns(matrix, rng, crew)
        found = Partners(neighbours[:, None], bits[:, None])
    else:
        found = _by_counting(matrix, sample, evidence, int(steps(sample)), crew)

    passed = found.bits > evidence
    pairs = np.column_stack([passed.nonzero()[0], found.columns[passed]])
    pairs = np.sort(pairs[np.argsort(-found.bits[passed], kind="stable")], axis=1)
    return pairs[np.sort(np.unique(pairs @ [n_columns, 1], return_index=True)[1])]


def _by_counting(
    matrix: sparse.csc_array, sample: int, evidence: float, steps: int, crew: Crew
) -> Partners:
    """Each column's best partners, from what a sample of its rows holds."""
    by_row, n_columns = matrix.tocsr(), matrix.shape[1]
    columns, rows = Lists(matrix.indptr, matrix.indices), Lists(by_row.indptr, by_row.indices)
    found = Partners(np.full((n_columns, PARTNERS), -1), np.full((n_columns, PARTNERS), evidence))
    step = max(n_columns * _STEPS_PER_CALL // (steps + 1), 1)

    def count(first: int, _: int) -> None:
        seen, met = np.zeros((2, n_columns + 1), np.int32)
        _count(columns, rows, first, min(first + step, n_columns), sample, seen, met, found)

    crew.map(count, range(0, n_columns, step), crew.size)
    return found


@lean_kernel
def _count(
    columns: Lists,
    rows: Lists,
    first: int,
    last: int,
    sample: int,
    seen: Positions,
    met: Positions,
    found: Partners,
) -> None:
    n_rows = len(rows.starts) - 1
    for column in range(first, last):
        start, length = columns.starts[column], columns.starts[column + 1] - columns.starts[column]
        trials, n_met = min(length, sample), 0
        for trial in range(trials):
            row = columns.values[start + trial * length // trials]
            for other in rows.values[rows.starts[row] : rows.starts[row + 1]]:
                met[np.uint32(n_met)] = other
                n_met += seen[np.uint32(other)] == 0
                seen[np.uint32(other)] += 1
        partners, bits = found.columns[column], found.bits[column]
        for other in met[:n_met]:
            hits = np.int64(seen[other])
            seen[other] = 0
            if hits < 2 or other == column:
                continue
            rate = (columns.starts[other + 1] - columns.starts[other]) / n_rows
            rank, excess = PARTNERS - 1, hits - trials * rate
            # Pearson's statistic bounds the surprise, and needs no logarithm.
            if excess * excess <= bits[rank] * np.log(2) * trials * rate * (1 - rate):
                continue
            surprised = surprise(hits, trials, rate)
            if surprised > bits[rank]:
                while rank and surprised > bits[rank - 1]:
                    partners[rank], bits[rank] = partners[rank - 1], bits[rank - 1]
                    rank -= 1
                partners[rank], bits[rank] = other, surprised
