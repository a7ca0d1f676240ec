"""Find the parts of the model that go together surprisingly often, without a table of all pairs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from patternsieve.core.kernels.bits import ONE, Words, lowest_bit
from patternsieve.core.kernels.jit import kernel
from patternsieve.core.refinement.columns import Columns, Counts, Positions
from patternsieve.core.refinement.lengths import surprise
from patternsieve.core.refinement.model import Cover, Model
from patternsieve.core.refinement.threads import Threads

LEAST_SAMPLE = 64
_STEPS_PER_CALL = 30_000_000


class Incidence(NamedTuple):
    """Which rows each part occurs in, and which parts each row holds."""

    starts: Positions
    rows: Positions
    row_starts: Positions
    parts: Positions


def leftovers(model: Model) -> sparse.csc_array:
    """Rows × (each item's uncovered ones, then each pattern's usage)."""
    columns, covered = model.columns, model.cover.covered
    usage = [pattern.rows() for pattern in model.patterns.values()]
    counts = columns.frequency - covered[:, 0] + covered[:, 1]
    starts = np.cumsum(
        np.concatenate([[0], counts, np.fromiter(map(len, usage), int)]), dtype=np.int32
    )
    rows, scratch = np.empty(starts[-1], np.int32), np.zeros(columns.n_words, np.uint64)
    step = max(_STEPS_PER_CALL // columns.n_rows, 1)
    for first in range(0, len(counts), step):
        last = min(first + step, len(counts))
        _list_uncovered(columns, model.cover, first, last, scratch, rows[starts[first] :])
    if usage:
        np.concatenate(usage, out=rows[starts[len(counts)] :])
    return sparse.csc_array(
        (np.ones(len(rows), bool), rows, starts), (columns.n_rows, len(starts) - 1)
    )


def best_partners(
    matrix: sparse.csc_array, count: int, evidence: float, budget: float, threads: Threads
) -> Counts:
    """Pairs of columns: each with its `count` most surprising partners, the most surprising first.

    A pair needs `evidence` bits. Columns are judged on a sample of their rows, as large as
    `budget` steps allow.
    """
    by_row = matrix.tocsr()
    incidence = Incidence(matrix.indptr, matrix.indices, by_row.indptr, by_row.indices)
    n_parts, lengths = matrix.shape[1], np.diff(matrix.indptr)
    row_length = np.square(np.diff(by_row.indptr), dtype=float).sum() / max(matrix.nnz, 1)
    sample = matrix.shape[0]
    while sample > LEAST_SAMPLE and np.minimum(lengths, sample).sum() * row_length > budget:
        sample = max(sample * 3 // 4, LEAST_SAMPLE)

    partners, bits = np.full((n_parts, count), -1), np.full((n_parts, count), float(evidence))

    def scan(first: int, last: int) -> None:
        seen, met = np.zeros((2, n_parts + 1), np.int32)
        _scan(incidence, first, sample, seen, met, partners[first:last], bits[first:last])

    work = np.minimum(lengths, sample).sum() * row_length
    threads.split(scan, n_parts, int(work // _STEPS_PER_CALL) + 1)
    parts, ranks = np.nonzero(partners >= 0)
    order = np.argsort(-bits[parts, ranks], kind="stable")
    pairs = np.sort(np.column_stack([parts, partners[parts, ranks]])[order], axis=1)
    return pairs[np.sort(np.unique(pairs @ [n_parts, 1], return_index=True)[1])]


@kernel
def _list_uncovered(
    columns: Columns, cover: Cover, first: int, last: int, covered: Words, rows: Positions
) -> None:
    count = 0
    for item in range(first, last):
        start, end = columns.starts[item], columns.starts[item + 1]
        for at in range(start, end):
            covered[columns.words[at]] = 0
        member = cover.first_member[item]
        while member >= 0:
            pattern = cover.owners[member]
            for at in range(cover.row_spans[pattern, 0], cover.row_spans[pattern, 1]):
                covered[cover.words[at]] |= cover.bits[at]
            member = cover.next_member[member]
        for at in range(start, end):
            ones = columns.bits[at] & ~covered[columns.words[at]]
            while ones:
                rows[count] = 64 * columns.words[at] + lowest_bit(ones)
                count += 1
                ones &= ones - ONE


@kernel
def _scan(
    incidence: Incidence,
    first: int,
    sample: int,
    seen: Positions,
    met: Positions,
    partners: Counts,
    bits: NDArray[np.float64],
) -> None:
    n_rows = len(incidence.row_starts) - 1
    for line in range(len(partners)):
        part = first + line
        rows = incidence.rows[incidence.starts[part] : incidence.starts[part + 1]]
        trials, n_met = min(len(rows), sample), 0
        for trial in range(trials):
            row = rows[trial * len(rows) // trials]
            for other in incidence.parts[incidence.row_starts[row] : incidence.row_starts[row + 1]]:
                met[np.uint32(n_met)] = other
                n_met += seen[np.uint32(other)] == 0
                seen[np.uint32(other)] += 1
        for other in met[:n_met]:
            hits = np.int64(seen[other])
            seen[other] = 0
            if hits < 2 or other == part:
                continue
            rate = (incidence.starts[other + 1] - incidence.starts[other]) / n_rows
            rank, excess = partners.shape[1] - 1, hits - trials * rate
            # Pearson's statistic bounds the surprise, and needs no logarithm.
            if excess * excess <= bits[line, rank] * np.log(2) * trials * rate * (1 - rate):
                continue
            found = surprise(hits, trials, rate)
            if found > bits[line, rank]:
                while rank and found > bits[line, rank - 1]:
                    partners[line, rank] = partners[line, rank - 1]
                    bits[line, rank] = bits[line, rank - 1]
                    rank -= 1
                partners[line, rank], bits[line, rank] = other, found
