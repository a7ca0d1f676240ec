"""Which items are worth a probe, when probing all of them would take items × items time.

Rows are shuffled, so two items that often occur together will now and then have the very same
next few rows, and independent items hardly ever. Hashing those runs finds such pairs in one pass.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from patternsieve.core.binaps.growth_kernels import Indices, Sample, evidence, least_evidence
from patternsieve.core.kernels.crew import Crew
from patternsieve.core.kernels.draws import random_word
from patternsieve.core.kernels.jit import kernel, subroutine

LONGEST_RUN = 32
CHANCE_MATCHES = 0.1  # at most, for each run
ONES_PER_CALL = 2**20


def paired_items(sample: Sample, crew: Crew) -> NDArray[np.bool_]:
    """By item, whether a significant partner was found for it."""
    n_rows, n_ones = len(sample.row_starts) - 1, len(sample.items)
    spans = _surprising_spans(n_rows, math.log(n_ones / n_rows / CHANCE_MATCHES))
    is_paired = np.zeros(len(sample.n_unexplained), bool)
    cursors = [sample.item_starts[:-1].copy() for _ in range(crew.size)]
    table_size = 2 ** int(4 * np.diff(sample.row_starts).max()).bit_length()
    tables = [np.zeros((table_size, 2), np.uint64) for _ in range(crew.size)]
    marks = [np.zeros(n_rows, bool) for _ in range(crew.size)]
    stride = max(ONES_PER_CALL * n_rows // n_ones, 1)

    def screen(first: int, thread: int) -> None:
        room = cursors[thread], tables[thread], marks[thread]
        _screen(sample, first, min(first + stride, n_rows), spans, *room, is_paired)

    crew.map(screen, range(0, n_rows, stride), crew.size)
    return is_paired


def _surprising_spans(n_rows: int, surprise: float) -> Indices:
    """For runs of 1, 2, ... ones, the fewest rows they must span to have this entropy in nats."""
    ones, span = np.ogrid[1 : LONGEST_RUN + 1, 1 : n_rows + 1]
    entropy = entr(ones) + entr(span - ones) - entr(span)
    return (1 + (entropy < surprise).sum(axis=1)).astype(np.int32)


@kernel(_nrt=False)
def _screen(
    sample: Sample,
    first_row: int,
    last_row: int,
    spans: Indices,
    cursors: Indices,
    table: NDArray[np.uint64],
    marks: NDArray[np.bool_],
    is_paired: NDArray[np.bool_],
) -> None:
    """`cursors` point into the items' rows, and only advance: give one thread ascending rows."""
    for row in range(first_row, last_row):
        for item in sample.items[sample.row_starts[row] : sample.row_starts[row + 1]]:
            while sample.rows[cursors[item]] < row:
                cursors[item] += 1
            following = sample.rows[cursors[item] + 1 : sample.item_starts[item + 1]]
            run = np.uint64(row)
            for length in range(min(len(following), len(spans))):
                run = random_word(run, np.int64(following[length]))
                if following[length] - row >= spans[length]:
                    break
            else:
                continue
            slot = run & np.uint64(len(table) - 1)
            other = np.uint32(table[slot, 1])
            is_news = table[slot, 0] == run and not (is_paired[item] and is_paired[other])
            if is_news and _go_together(sample, item, other, marks):
                is_paired[item] = is_paired[other] = True
            table[slot, 0], table[slot, 1] = run, item


@subroutine(_nrt=False)
def _go_together(sample: Sample, item: int, other: int, marks: NDArray[np.bool_]) -> bool:
    rows = sample.rows[sample.item_starts[item] : sample.item_starts[item + 1]]
    other_rows = sample.rows[sample.item_starts[other] : sample.item_starts[other + 1]]
    for row in rows:
        marks[row] = True
    common = 0
    for row in other_rows:
        common += marks[row]
    for row in rows:
        marks[row] = False
    seen, chance = common / len(rows), len(other_rows) / len(marks)
    return seen > chance and evidence(len(rows), seen, chance) > least_evidence(sample)
