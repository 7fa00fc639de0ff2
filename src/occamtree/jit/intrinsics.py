"""Machine instructions that Numba has no function for. Only compiled code can call these.

Numba calls an intrinsic with the types of its arguments. It returns its signature, and a function
that writes its instructions for LLVM.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

AHEAD = 24  # how many turns early a loop should `prefetch`

_intrinsic: Callable[[Any], Any] = intrinsic


@_intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of an integer's lowest 1."""

    def instruction(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_never_zero = context.get_constant(numba.boolean, True)
        return builder.cttz(arguments[0], is_never_zero)  # count trailing zeros

    return bits(bits), instruction


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to load an element of a contiguous array, by its flat index, which may lie past it."""

    def instruction(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), cgutils.voidptr_t)
        for_reading = cgutils.int32_t(0)
        keep_in_cache = cgutils.int32_t(3)
        is_data = cgutils.int32_t(1)
        operands = [address, for_reading, keep_in_cache, is_data]
        function_type = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        builder.call(function, operands)

    return numba.void(array, numba.int64), instruction


@_intrinsic
def multiply_add(_: Any, factor: Any, other_factor: Any, addend: Any) -> Any:
    """`factor * other_factor + addend`, rounded once, and so the same on every machine."""

    def instruction(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return numba.float64(numba.float64, numba.float64, numba.float64), instruction
