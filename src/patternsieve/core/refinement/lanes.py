"""A score for each of a word's 64 rows, as one vector. LLVM splits it to fit any CPU.

Unchecked: `scores` must be a contiguous array of 64 float32.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 64
_SCORES = ir.VectorType(ir.FloatType(), LANES)
_MASK = ir.VectorType(ir.IntType(1), LANES)
_ARRAY = types.float32[::1]


def _address(context: Any, builder: Any, scores: Any) -> Any:
    data = context.make_array(_ARRAY)(context, builder, scores).data
    return builder.bitcast(data, _SCORES.as_pointer())


@intrinsic
def add_where(_typing: Any, scores: Any, rows: Any, amount: Any) -> Any:
    """Add `amount` to the score of each row in the word `rows`."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = _address(context, builder, arguments[0])
        first = builder.insert_element(_SCORES(None), arguments[2], ir.IntType(32)(0))
        everywhere = ir.VectorType(ir.IntType(32), LANES)(None)
        before = builder.load(address, align=4)
        after = builder.fadd(before, builder.shuffle_vector(first, first, everywhere))
        chosen = builder.bitcast(arguments[1], _MASK)
        builder.store(builder.select(chosen, after, before), address, align=4)

    return types.void(_ARRAY, types.uint64, types.float32), generate


@intrinsic
def take_positive(_typing: Any, scores: Any) -> Any:
    """The word of the rows that score above zero. It leaves all scores at zero."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, arguments[0])
        positive = builder.fcmp_ordered(">", builder.load(address, align=4), _SCORES(None))
        builder.store(_SCORES(None), address, align=4)
        return builder.bitcast(positive, ir.IntType(64))

    return types.uint64(_ARRAY), generate
