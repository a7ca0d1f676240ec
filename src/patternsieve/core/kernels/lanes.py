"""One float for each of a word's 64 rows, held in vector registers.

numba cannot vectorise a loop over a word's bits, so these few operations are written in LLVM's
portable vector form. They touch no memory, and add in the same order on every CPU.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

Lanes = Any  # they exist only inside kernels
LANES = 64
_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = _FLOATS([0.0] * LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


@intrinsic
def zero_lanes(_typing: Any) -> Any:
    return _lanes(), lambda *_: _ZEROS


@intrinsic
def add_where(_typing: Any, lanes: Any, rows: Any, amount: Any) -> Any:
    """The lanes, with `amount` added to those whose bit is set in `rows`."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        lanes, rows, amount = arguments
        amounts = _pick(builder, builder.insert_element(_ZEROS, amount, _INT(0)), [0] * LANES)
        return builder.select(_bits(builder, rows), builder.fadd(lanes, amounts), lanes)

    return _lanes(_lanes, types.uint64, types.float32), generate


@intrinsic
def sum_where(_typing: Any, lanes: Any, rows: Any) -> Any:
    """The sum of the lanes whose bit is set in `rows`."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        lanes, rows = arguments
        return _sum(builder, builder.select(_bits(builder, rows), lanes, _ZEROS))

    return types.float32(_lanes, types.uint64), generate


@intrinsic
def sum_by_sign(_typing: Any, lanes: Any) -> Any:
    """The sum of the negative lanes, and that of the positive ones."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (lanes,) = arguments
        signs = (builder.fcmp_ordered(sign, lanes, _ZEROS) for sign in "<>")
        sums = [_sum(builder, builder.select(chosen, lanes, _ZEROS)) for chosen in signs]
        return context.make_tuple(builder, signature.return_type, sums)

    return types.UniTuple(types.float32, 2)(_lanes), generate


@intrinsic
def positive_rows(_typing: Any, lanes: Any) -> Any:
    """The word whose bits tell which lanes are above zero."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", arguments[0], _ZEROS), ir.IntType(LANES))

    return types.uint64(_lanes), generate


def _pick(builder: Any, vector: Any, positions: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(positions))(positions))


def _bits(builder: Any, word: Any) -> Any:
    """A word's bits as 64 booleans. A plain bitcast would be slow without AVX-512."""
    integers = ir.VectorType(_INT, LANES)
    halves = builder.bitcast(word, ir.VectorType(_INT, 2))
    spread = _pick(builder, halves, [lane // 32 for lane in range(LANES)])
    own_bit = builder.and_(spread, integers([1 << lane % 32 for lane in range(LANES)]))
    return builder.icmp_unsigned("!=", own_bit, integers([0] * LANES))


def _sum(builder: Any, vector: Any) -> Any:
    while (width := vector.type.count) > 1:
        low, high = list(range(width // 2)), list(range(width // 2, width))
        vector = builder.fadd(_pick(builder, vector, low), _pick(builder, vector, high))
    return builder.extract_element(vector, _INT(0))
