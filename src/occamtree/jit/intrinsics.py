"""Machine instructions that Numba has no function for. Only compiled code can call these."""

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
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, True))

    return bits(bits), instruction


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to load an element of a contiguous array, by its flat index, which may lie past it."""

    def instruction(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), cgutils.voidptr_t)
        hints = [cgutils.int32_t(each) for each in (0, 3, 1)]  # read, keep, data
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return numba.void(array, numba.int64), instruction
