"""The one way that code is compiled.

Compiled code allocates nothing: NumPy hands it every array. That lets Numba leave out reference
counting, which halves the time to compile and makes a call with many arrays cheap.
"""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

from occamtree.fingerprint import fingerprint

F = TypeVar("F", bound=Callable[..., Any])
Record = Any  # one element of a structured array; its fields are attributes in compiled code
int64: Any = np.int64  # wrap a constant argument in this, or Numba compiles for that one value

# The compiler calls `math.log2` ahead of time, even where a branch would have skipped it.
log2: Any = numba.types.ExternalFunction("log2", numba.float64(numba.float64))

WORK_PER_CALL = 20_000_000  # cells; then a long kernel returns to Python, which can see Ctrl-C

AHEAD = 12  # how many turns early a loop should `prefetch`

_CACHE_ERRORS = OSError, EOFError, pickle.UnpicklingError, ValueError, RuntimeError
_njit: Any = numba.njit
_intrinsic: Callable[[Any], Any] = intrinsic
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Numba notices edits to the function's own file only; this suffix covers its callees' too.
    function.__qualname__ += "_" + fingerprint(function.__module__)
    uncached = _njit(function, nogil=True, **_OPTIONS)
    try:
        compiled = _njit(function, nogil=True, cache=True, **_OPTIONS)
    except RuntimeError:  # no folder for the cache can be written
        compiled = uncached

    def call(*arguments: Any) -> Any:
        """A kernel raises nothing, so an error comes from its cache, before it has run."""
        try:
            return compiled(*arguments)
        except _CACHE_ERRORS:
            with suppress(*_CACHE_ERRORS):
                if not compiled.signatures:  # else it was compiled, and only saving failed
                    compiled.recompile()  # empties the damaged cache
                return compiled(*arguments)
        return uncached(*arguments)

    return cast(F, call)


def routine(function: F) -> F:
    """Compile a function that only compiled code calls."""
    return cast(F, _njit(function, no_cpython_wrapper=True, **_OPTIONS))


def inline(function: F) -> F:
    """A routine that is small or hot enough to be copied into each caller."""
    return cast(F, _njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


def step(function: F) -> F:
    """A large routine with one caller. Merged into it early, it is optimised once, not twice."""
    return cast(F, _njit(function, inline="always"))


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


class _Notice(event.Listener):
    """Says once why the first call is slow."""

    given = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("occamtree.")
        if ours and not self.given:
            self.given = True
            print("occamtree: compiling for this machine; later runs skip this", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
