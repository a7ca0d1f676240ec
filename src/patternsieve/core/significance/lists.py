"""Many lists of numbers in two arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from patternsieve.core.kernels.bits import Words
from patternsieve.core.kernels.draws import random_word
from patternsieve.core.kernels.jit import lean_kernel

Indices = NDArray[np.int32]


class Lists(NamedTuple):
    """Lists laid end to end: list i is `values[starts[i] : starts[i + 1]]`."""

    starts: NDArray[np.int64]
    values: Indices


def lists_of(matrix: sparse.csr_array | sparse.csc_array) -> Lists:
    """The columns in each row of a CSR array, or the rows in each column of a CSC array."""
    matrix.sort_indices()
    return Lists(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False))


def starts_of(lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def take(lists: Lists, picks: NDArray[np.int64]) -> Lists:
    starts = starts_of(lists.starts[picks + 1] - lists.starts[picks])
    taken = Lists(starts, np.empty(starts[-1], np.int32))
    _copy(lists, picks, taken)
    return taken


def join(parts: Sequence[Lists]) -> Lists:
    lengths = np.concatenate([np.diff(part.starts) for part in parts])
    return Lists(starts_of(lengths), np.concatenate([part.values for part in parts]))


def fields(kind: type, *names: str) -> list[tuple[str, type]]:
    """For a record whose parts are all of one type."""
    return [(name, kind) for name in names]


def grown(stack: NDArray, length: int) -> NDArray:
    """A longer copy."""
    longer = np.empty(length, stack.dtype)
    longer.view(np.uint8)[: stack.nbytes] = stack.view(np.uint8)  # records would copy one by one
    return longer


def fingerprints(lists: Lists) -> Words:
    """A hash of each list. Two different lists share one with a chance of about 2**-64."""
    hashes = np.zeros(len(lists.starts) - 1, np.uint64)
    _hash(lists, hashes)
    return hashes


@lean_kernel
def _hash(lists: Lists, hashes: Words) -> None:
    for i in range(len(hashes)):
        values, total = lists.values[lists.starts[i] : lists.starts[i + 1]], np.uint64(0)
        for place in range(len(values)):
            total += random_word(np.uint64(place), np.int64(values[place]))
        hashes[i] = total


@lean_kernel
def _copy(lists: Lists, picks: NDArray[np.int64], taken: Lists) -> None:
    for i in range(len(picks)):
        source = lists.values[lists.starts[picks[i]] :]
        target = taken.values[taken.starts[i] : taken.starts[i + 1]]
        for at in range(len(target)):
            target[at] = source[at]
