"""The step of torch_step.py in Triton: 32 rows of a batch to a word, and only the wired weights.

Whatever changes from step to step is read from device memory, so that a CUDA graph can replay the
launches. Atomics only set bits and add integers, so their order cannot change a result. Loops are
`while` loops because Triton 3.6's interpreter cannot take a `range` of tensors under numpy 2.4.
"""

from typing import Any, NamedTuple

import triton
import triton.language as tl

from patternsieve.core.binaps import network, step
from patternsieve.core.kernels import lanes

Pointer = Any  # a torch tensor on the host's side

WORD = tl.constexpr(32)
BETA1, BETA2, EPSILON = map(tl.constexpr, (step.BETA1, step.BETA2, step.EPSILON))
STRIDE, DRAW_BITS = tl.constexpr(lanes.STRIDE), tl.constexpr(lanes.DRAW_BITS)
DRAW_RANGE = tl.constexpr(2**lanes.DRAW_BITS)
SHIFT1, FACTOR1, SHIFT2, FACTOR2 = map(tl.constexpr, sum(lanes.MIXERS, ()))
MAX_BIAS = tl.constexpr(network.MAX_BIAS)


class Rows(NamedTuple):
    starts: Pointer
    items: Pointer
    column_by_item: Pointer


class Moments(NamedTuple):
    means: Pointer
    squares: Pointer


class Net(NamedTuple):
    """A Network, with its draws. A tile is up to TILE neighbouring wires of one neuron."""

    starts: Pointer
    columns: Pointer
    weights: Pointer
    drawn: Pointer
    biases: Pointer
    tile_neurons: Pointer
    tile_starts: Pointer


class Batch(NamedTuple):
    x: Pointer  # words × columns: the rows
    y: Pointer  # neurons × words: where each fires
    z: Pointer  # words × columns: the reconstruction
    g: Pointer  # neurons × words × 32: the gradient at y
    tally: Pointer  # the reconstruction's right and wrong ones so far


class Clock(NamedTuple):
    step: Pointer  # within the epoch
    key: Pointer
    order: Pointer
    sizes: Pointer  # by step: the rows in its batch
    adam: Pointer  # by step: Epoch.adam_factors


# Sizes change whenever a network grows, and Triton must not compile again for that.
_SIZES = ["batch_size", "n_words", "n_columns", "n_neurons", "n_cells"]
_kernel = triton.jit(do_not_specialize=_SIZES)


@_kernel
def pack(
    rows: Rows,
    clock: Clock,
    batch: Batch,
    batch_size: tl.int64,
    n_columns: tl.int64,
    TILE: tl.constexpr,
) -> None:
    """One program for each row of the batch: set its bits in x."""
    place, now = tl.program_id(0), tl.load(clock.step)
    if place < tl.load(clock.sizes + now):
        row = tl.load(clock.order + now * batch_size + place)
        first, stop = tl.load(rows.starts + row).to(tl.int64), tl.load(rows.starts + row + 1)
        x = batch.x + (place // WORD).to(tl.int64) * n_columns
        bit = tl.full([TILE], 1, tl.int32) << (place % WORD)
        while first < stop:
            cells = first + tl.arange(0, TILE)
            items = tl.load(rows.items + cells, cells < stop, other=0)
            columns = tl.load(rows.column_by_item + items)
            tl.atomic_or(x + columns, bit, (cells < stop) & (columns < n_columns), sem="relaxed")
            first += TILE


@_kernel
def forward(
    net: Net, batch: Batch, n_words: tl.int64, n_columns: tl.int64, TILE: tl.constexpr
) -> None:
    """One program for each neuron and word: fill y, and add to z."""
    program = tl.program_id(0).to(tl.int64)
    neuron, word = program // n_words, program % n_words
    start, stop = tl.load(net.starts + neuron), tl.load(net.starts + neuron + 1)

    held = tl.zeros([WORD], tl.int32)
    first = start
    while first < stop:
        columns, drawn = _drawn_columns(net, first, stop, TILE)
        if tl.max(drawn.to(tl.int32), 0) > 0:
            held += tl.sum(_bits(tl.load(batch.x + word * n_columns + columns, drawn, other=0)), 1)
        first += TILE
    fires = held + tl.ceil(tl.load(net.biases + neuron)) > 0
    y = tl.sum(fires.to(tl.int64) << tl.arange(0, WORD), 0).to(tl.int32)
    tl.store(batch.y + program, y)

    first = start
    while (first < stop) & (y != 0):
        columns, drawn = _drawn_columns(net, first, stop, TILE)
        rows = tl.zeros([TILE], tl.int32) + y
        tl.atomic_or(batch.z + word * n_columns + columns, rows, drawn, sem="relaxed")
        first += TILE


@_kernel
def backward(
    net: Net,
    clock: Clock,
    batch: Batch,
    density: tl.float32,
    n_words: tl.int64,
    n_columns: tl.int64,
    TILE: tl.constexpr,
) -> None:
    """One program for each neuron and word: g = e Wᵀ."""
    program = tl.program_id(0).to(tl.int64)
    neuron, word = program // n_words, program % n_words
    first, stop = tl.load(net.starts + neuron), tl.load(net.starts + neuron + 1)
    n_rows = tl.load(clock.sizes + tl.load(clock.step))
    g = tl.zeros([WORD, TILE], tl.float32)
    while first < stop:
        wires = first + tl.arange(0, TILE)
        cells = word * n_columns + tl.load(net.columns + wires, wires < stop, other=0)
        _, e = _errors(batch, cells, density, n_rows)
        g += e * tl.load(net.weights + wires, wires < stop, other=0.0)[None, :]
        first += TILE
    tl.store(batch.g + program * WORD + tl.arange(0, WORD), tl.sum(g, 1))


@_kernel
def update_weights(
    net: Net,
    encoder: Moments,
    decoder: Moments,
    clock: Clock,
    batch: Batch,
    density: tl.float32,
    floor: tl.float32,
    n_words: tl.int64,
    n_columns: tl.int64,
    n_neurons: tl.int64,
    TILE: tl.constexpr,
) -> None:
    """One program for each tile: both gradients, both Adam updates, the clamp, the next draw."""
    neuron, wires, is_wire = _tile(net, TILE)
    columns = tl.load(net.columns + wires, is_wire, other=0)
    now = tl.load(clock.step)
    n_rows = tl.load(clock.sizes + now)

    encoder_gradient = tl.zeros([TILE], tl.float32)
    decoder_gradient = tl.zeros([TILE], tl.float32)
    word = tl.zeros([], tl.int64)
    while word < n_words:
        y, g = _firing_and_gradient(batch, neuron * n_words + word)
        if tl.max(y, 0) > 0:
            x, e = _errors(batch, word * n_columns + columns, density, n_rows)
            encoder_gradient += tl.sum((g * y)[:, None] * x, 0)
            decoder_gradient += tl.sum(y[:, None] * e, 0)
        word += 1

    weights = tl.load(net.weights + wires, is_wire, other=0.0)
    weights -= _adam(encoder_gradient, encoder, wires, is_wire, clock)
    weights -= _adam(decoder_gradient, decoder, wires, is_wire, clock)
    weights = tl.minimum(tl.maximum(weights, floor), 1.0)
    tl.store(net.weights + wires, weights, is_wire)
    _draw(net, clock, (now + 1) * n_neurons + neuron, weights, TILE)


@_kernel
def update_biases(
    net: Net, moments: Moments, clock: Clock, batch: Batch, n_words: tl.int64
) -> None:
    """One program for each neuron."""
    neuron = tl.program_id(0).to(tl.int64)
    firing = tl.zeros([WORD], tl.float32)
    negative_g = tl.zeros([WORD], tl.float32)
    positive_g = tl.zeros([WORD], tl.float32)
    word = tl.zeros([], tl.int64)
    while word < n_words:
        y, g = _firing_and_gradient(batch, neuron * n_words + word)
        firing += y
        negative_g += tl.minimum(g, 0.0)
        positive_g += tl.maximum(g, 0.0)
        word += 1
    n_rows = tl.load(clock.sizes + tl.load(clock.step))
    gradient = n_rows * tl.sum(negative_g, 0) + tl.sum(firing, 0) * tl.sum(positive_g, 0)
    bias = tl.load(net.biases + neuron) - _adam(gradient, moments, neuron, neuron >= 0, clock)
    tl.store(net.biases + neuron, tl.minimum(bias, MAX_BIAS))


@_kernel
def tally(batch: Batch, n_cells: tl.int64, TILE: tl.constexpr) -> None:
    """One program for each TILE words of z: count its right and wrong ones."""
    cells = tl.program_id(0).to(tl.int64) * TILE + tl.arange(0, TILE)
    x = tl.load(batch.x + cells, cells < n_cells, other=0)
    z = tl.load(batch.z + cells, cells < n_cells, other=0)
    tl.atomic_add(batch.tally, tl.sum(_bits(z & x)).to(tl.int64), sem="relaxed")
    tl.atomic_add(batch.tally + 1, tl.sum(_bits(z & (z ^ x))).to(tl.int64), sem="relaxed")


@_kernel
def first_draw(net: Net, clock: Clock, TILE: tl.constexpr) -> None:
    """One program for each tile."""
    neuron, wires, is_wire = _tile(net, TILE)
    _draw(net, clock, neuron, tl.load(net.weights + wires, is_wire, other=0.0), TILE)


@triton.jit
def _tile(net: Net, TILE: tl.constexpr) -> tuple:
    neuron = tl.load(net.tile_neurons + tl.program_id(0))
    wires = tl.load(net.tile_starts + tl.program_id(0)) + tl.arange(0, TILE)
    return neuron, wires, wires < tl.load(net.starts + neuron + 1)


@triton.jit
def _bits(words: tl.tensor) -> tl.tensor:
    """As rows × words: threads share out the last axis, so each keeps its own word's rows."""
    return (words[None, :] >> tl.arange(0, WORD)[:, None]) & 1


@triton.jit
def _drawn_columns(net: Net, first: tl.tensor, stop: tl.tensor, TILE: tl.constexpr) -> tuple:
    wires = first + tl.arange(0, TILE)
    drawn = tl.load(net.drawn + wires, wires < stop, other=0) != 0
    return tl.load(net.columns + wires, drawn, other=0), drawn


@triton.jit
def _errors(batch: Batch, cells: tl.tensor, density: tl.tensor, n_rows: tl.tensor) -> tuple:
    """x and e, as rows × wires."""
    x, z = _bits(tl.load(batch.x + cells)), _bits(tl.load(batch.z + cells))
    e = tl.where(z > x, density / n_rows, 0.0) + tl.where(x > z, (density - 1) / n_rows, 0.0)
    return x.to(tl.float32), e


@triton.jit
def _firing_and_gradient(batch: Batch, place: tl.tensor) -> tuple:
    """y and g of one neuron, in one word's rows."""
    y = (tl.load(batch.y + place) >> tl.arange(0, WORD)) & 1
    return y.to(tl.float32), tl.load(batch.g + place * WORD + tl.arange(0, WORD))


@triton.jit
def _adam(
    gradient: tl.tensor, moments: Moments, places: tl.tensor, mask: tl.tensor, clock: Clock
) -> tl.tensor:
    """Update the moments, and return the step to subtract."""
    factors = clock.adam + 2 * tl.load(clock.step)
    mean = tl.load(moments.means + places, mask, other=0.0)
    square = tl.load(moments.squares + places, mask, other=0.0)
    tl.debug_barrier()  # several threads may load one element, and all must see its old value
    mean = mean * BETA1 + gradient * (1 - BETA1)
    square = square * BETA2 + gradient * gradient * (1 - BETA2)
    tl.store(moments.means + places, mean, mask)
    tl.store(moments.squares + places, square, mask)
    return tl.load(factors) * mean / (tl.sqrt(square) * tl.load(factors + 1) + EPSILON)


@triton.jit
def _draw(
    net: Net, clock: Clock, counter: tl.tensor, weights: tl.tensor, TILE: tl.constexpr
) -> None:
    """The CPU step's Bernoulli draws for a tile: `random_lanes`, seeded by `random_word`."""
    neuron, wires, is_wire = _tile(net, TILE)
    seed = tl.load(clock.key).to(tl.uint64) + (counter + 1).to(tl.uint64) * 0x9E3779B97F4A7C15
    seed = (seed ^ (seed >> 30)) * 0xBF58476D1CE4E5B9
    seed = (seed ^ (seed >> 27)) * 0x94D049BB133111EB
    places = (wires - tl.load(net.starts + neuron)).to(tl.uint32)
    words = (seed ^ (seed >> 31)).to(tl.uint32) + places * STRIDE
    words = (words ^ (words >> SHIFT1)) * FACTOR1
    words = (words ^ (words >> SHIFT2)) * FACTOR2
    lucky = (words >> (32 - DRAW_BITS)).to(tl.float32) < weights * DRAW_RANGE
    tl.store(net.drawn + wires, lucky.to(tl.int8), is_wire)
