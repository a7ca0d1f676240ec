"""The step of torch_step.py on bits: 64 rows of a batch to a word, and only the wired weights.

`forward` splits over the batch's words and `backward` over the neurons, so threads never write
to the same place and their number cannot change a result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternsieve.core.binaps.network import DECODER, ENCODER, MAX_BIAS, Network
from patternsieve.core.binaps.step import BETA1, BETA2, DRAW_BITS, EPSILON
from patternsieve.core.kernels.bits import ONE, Words, popcount
from patternsieve.core.kernels.draws import random_word
from patternsieve.core.kernels.jit import inlined, lean_kernel, lean_subroutine, subroutine
from patternsieve.core.kernels.lanes import Lanes, add_where, sum_by_sign, sum_where, zero_lanes

Floats = NDArray[np.float32]
NO_ROWS = np.uint64(0)
# Moments decay for ever while a neuron is silent, and denormal numbers are slow on many CPUs.
_TINY = np.float32(1e-30)


class Rows(NamedTuple):
    starts: NDArray[np.int32]
    items: NDArray[np.uint32]
    column_by_item: NDArray[np.uint32]


class Batch(NamedTuple):
    x: Words  # words × columns: the rows
    y: Words  # words × neurons: where each fires
    z: Words  # words × columns: the reconstruction
    tally: NDArray[np.int64]  # words × 2: the reconstruction's right and wrong ones so far


class Drawn(NamedTuple):
    """The binary weights: neuron j drew counts[j] columns, listed from its first wire on."""

    counts: NDArray[np.int64]
    columns: NDArray[np.uint32]


class Errors(NamedTuple):
    """The values of e."""

    extra: np.float32  # where z has a one that x lacks
    missed: np.float32


class Scratch(NamedTuple):
    """One thread's room for one group of neurons."""

    encoder: Floats  # gradients, by wire
    decoder: Floats
    bias: Floats  # by neuron
    sums: Floats  # neurons × 3: of the negative g, of the positive g, of y
    raised: NDArray[np.uint32]  # the wires above the floor
    lucky: NDArray[np.uint8]  # whether each wire was drawn, padded to whole words
    at_least: Words  # the rows that hold at least 1, 2, ... of its drawn items


@lean_kernel
def forward(
    rows: Rows,
    chosen: NDArray[np.int32],
    network: Network,
    drawn: Drawn,
    batch: Batch,
    first_word: int,
    last_word: int,
    scratch: Scratch,
) -> None:
    """Pack the `chosen` rows into x, then fill y and z."""
    for word in range(first_word, last_word):
        x, y, z = batch.x[word], batch.y[word], batch.z[word]
        for column in range(len(x)):
            x[column] = z[column] = NO_ROWS
        for lane, row in enumerate(chosen[64 * word : 64 * (word + 1)]):
            for item in rows.items[rows.starts[row] : rows.starts[row + 1]]:
                x[rows.column_by_item[item]] |= ONE << np.uint64(lane)

        for neuron in range(len(y)):
            start = network.starts[neuron]
            pattern = drawn.columns[start : start + drawn.counts[neuron]]
            needed = 1 - int(np.ceil(network.biases[neuron]))
            y[neuron] = fires = _rows_holding(needed, pattern, x, scratch.at_least)
            for column in pattern:
                z[column] |= fires

        right = wrong = 0
        for column in range(len(x)):
            right += popcount(z[column] & x[column])
            wrong += popcount(z[column] & ~x[column])
        batch.tally[word, 0] += right
        batch.tally[word, 1] += wrong


@lean_subroutine
def _rows_holding(needed: int, pattern: NDArray[np.uint32], x: Words, at_least: Words) -> np.uint64:
    if needed == 2:  # nearly always, and it fits in registers
        once = twice = NO_ROWS
        for column in pattern:
            twice |= once & x[column]
            once |= x[column]
        return twice
    if needed > len(pattern):
        return NO_ROWS
    for level in range(needed):
        at_least[level] = NO_ROWS
    for column in pattern:
        for level in range(needed - 1, 0, -1):
            at_least[level] |= at_least[level - 1] & x[column]
        at_least[0] |= x[column]
    return at_least[needed - 1]


@lean_kernel
def backward(
    network: Network,
    drawn: Drawn,
    batch: Batch,
    n_rows: int,
    density: float,
    floor: float,
    adam: Floats,
    key: int,
    next_step: int,
    groups: NDArray[np.int64],
    scratch: Scratch,
) -> None:
    """Take the gradients, both Adam updates and the clamp, then draw for the next step.

    `groups` are the bounds of groups of neurons, each of which reads a word while it is in cache.
    """
    e = Errors(extra=np.float32(density / n_rows), missed=np.float32((density - 1) / n_rows))
    n_columns = len(network.items)
    # The paper's settings: nearly all weights are at the floor, and neurons share that part of g.
    is_dense = n_rows <= 64 and len(network.weights) == len(network.biases) * n_columns
    floor_g = zero_lanes()
    for column in range(n_columns if is_dense else 0):
        floor_g = _add_errors(floor_g, batch.x[0, column], batch.z[0, column], e, np.float32(floor))

    for group in range(len(groups) - 1):
        first, last = groups[group], groups[group + 1]
        start, stop = network.starts[first], network.starts[last]
        weights, biases = network.weights[start:stop], network.biases[first:last]
        encoder, decoder, sums = scratch.encoder, scratch.decoder, scratch.sums
        for wire in range(len(weights)):
            encoder[wire] = decoder[wire] = 0
        for member in range(len(biases)):
            sums[member, 0] = sums[member, 1] = sums[member, 2] = 0

        for word in range((n_rows + 63) // 64):
            x, z = batch.x[word], batch.z[word]
            for member, y in enumerate(batch.y[word, first:last]):
                low, high = network.starts[first + member], network.starts[first + member + 1]
                own = network.weights[low:high], encoder[low - start :], decoder[low - start :]
                if is_dense:
                    g = _dense_word(x, y, z, e, np.float32(floor), floor_g, scratch.raised, *own)
                else:
                    g = _sparse_word(x, y, z, e, network.columns[low:high], *own)
                negative, positive = sum_by_sign(g)
                sums[member, 0] += negative
                sums[member, 1] += positive
                sums[member, 2] += popcount(y)

        _adam(weights, encoder, network.moments, np.int64(ENCODER), start, adam)
        _adam(weights, decoder, network.moments, np.int64(DECODER), start, adam)
        for wire in range(len(weights)):
            weights[wire] = min(max(weights[wire], np.float32(floor)), np.float32(1))

        # Every row counts the negative part of g; only the firing rows count the positive part.
        for member in range(len(biases)):
            scratch.bias[member] = n_rows * sums[member, 0] + sums[member, 2] * sums[member, 1]
        _adam(biases, scratch.bias, network.bias_moments, np.int64(0), first, adam)
        for member in range(len(biases)):
            biases[member] = min(biases[member], MAX_BIAS)
            _draw(network, drawn, first + member, key, next_step, scratch.lucky)


@inlined
def _sparse_word(
    x: Words,
    y: np.uint64,
    z: Words,
    e: Errors,
    columns: NDArray[np.uint32],
    weights: Floats,
    encoder: Floats,
    decoder: Floats,
) -> Lanes:
    """Add a word's rows to a neuron's gradients, wire by wire, and return its g there."""
    g = zero_lanes()
    for wire, column in enumerate(columns):
        g = _add_errors(g, x[column], z[column], e, weights[wire])
    if y != NO_ROWS:
        for wire in range(len(columns)):
            ones = y & x[columns[wire]]
            encoder[wire] += sum_where(g, ones)
            decoder[wire] += _sum_errors(ones, y & z[columns[wire]], e)
    return g


@lean_subroutine
def _dense_word(
    x: Words,
    y: np.uint64,
    z: Words,
    e: Errors,
    floor: np.float32,
    g: Lanes,
    raised: NDArray[np.uint32],
    weights: Floats,
    encoder: Floats,
    decoder: Floats,
) -> Lanes:
    """The same for a neuron wired to every column: row by row, in vectors along the columns."""
    n_raised = np.uint64(0)
    for column in range(len(weights)):  # a branch here would be mispredicted
        raised[n_raised] = column
        n_raised += np.uint64(weights[column] != floor)
    for column in raised[:n_raised]:
        g = _add_errors(g, x[column], z[column], e, weights[column] - floor)
    if y != NO_ROWS:
        for column in range(len(weights)):
            decoder[column] += _sum_errors(y & x[column], y & z[column], e)
    while y != NO_ROWS:
        row = y & ~(y - ONE)
        row_g = sum_where(g, row)
        for column in range(len(weights)):
            encoder[column] += row_g if x[column] & row else np.float32(0)
        y ^= row
    return g


@subroutine(forceinline=True)
def _add_errors(g: Lanes, x: np.uint64, z: np.uint64, e: Errors, weight: np.float32) -> Lanes:
    return add_where(add_where(g, z & ~x, e.extra * weight), x & ~z, e.missed * weight)


@subroutine(forceinline=True)
def _sum_errors(x: np.uint64, z: np.uint64, e: Errors) -> np.float32:
    n_extra, n_missed = np.int32(popcount(z & ~x)), np.int32(popcount(x & ~z))
    return e.extra * np.float32(n_extra) + e.missed * np.float32(n_missed)


@inlined
def _adam(
    values: Floats, gradients: Floats, moments: Floats, row: int, start: int, factors: Floats
) -> None:
    means, squares = moments[row, start:], moments[row + 1, start:]
    rate, correction = factors[0], factors[1]
    for i in range(len(values)):
        gradient = gradients[i]
        mean = np.float32(BETA1) * means[i] + np.float32(1 - BETA1) * gradient
        square = np.float32(BETA2) * squares[i] + np.float32(1 - BETA2) * gradient * gradient
        means[i] = mean if abs(mean) > _TINY else np.float32(0)
        squares[i] = square if square > _TINY else np.float32(0)
        values[i] -= rate * mean / (np.sqrt(square) * correction + np.float32(EPSILON))


@lean_kernel
def draw(network: Network, drawn: Drawn, key: int, step: int, scratch: Scratch) -> None:
    for neuron in range(len(network.biases)):
        _draw(network, drawn, neuron, key, step, scratch.lucky)


@lean_subroutine
def _draw(
    network: Network, drawn: Drawn, neuron: int, key: int, step: int, lucky: NDArray[np.uint8]
) -> None:
    start = network.starts[neuron]
    weights = network.weights[start : network.starts[neuron + 1]]
    counter = step * len(network.weights) + start
    for wire in range(len(weights)):  # kept free of branches, so that it is vectorised
        chance = np.int32(random_word(np.uint64(key), counter + wire) >> np.uint64(64 - DRAW_BITS))
        lucky[wire] = np.float32(chance) < weights[wire] * np.float32(2**DRAW_BITS)
    count = 0
    for group, any_lucky in enumerate(lucky.view(np.uint64)[: (len(weights) + 7) // 8]):
        if any_lucky:
            for wire in range(8 * group, min(8 * group + 8, len(weights))):
                drawn.columns[start + count] = network.columns[start + wire]
                count += lucky[wire]
    drawn.counts[neuron] = count
