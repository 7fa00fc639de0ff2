"""The one way that code is compiled.

A *kernel* is a compiled function that Python calls. A *routine* is one that only compiled code
calls. Neither allocates: NumPy hands them every array. That lets Numba leave out reference
counting, which halves the time to compile and makes a call with many arrays cheap.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np

from occamtree.fingerprint import fingerprint
from occamtree.jit.linking import ForLinking
from occamtree.jit.notice import Announcing

F = TypeVar("F", bound=Callable[..., Any])
Record = Any  # one element of a structured array; its fields are attributes in compiled code
int64: Any = np.int64  # wrap a constant argument in this, or Numba compiles for that one value

WORK_PER_CALL = 20_000_000  # cells; then a long kernel returns to Python, which can see Ctrl-C

_CACHE_ERRORS = OSError, EOFError, pickle.UnpicklingError, ValueError, RuntimeError
_njit: Any = numba.njit
_OPTIONS: dict[str, Any] = {
    "_nrt": False,  # no reference counting
    "error_model": "numpy",  # dividing by zero raises nothing
    "no_cfunc_wrapper": True,
}
_KERNEL_OPTIONS = _OPTIONS | {"nogil": True, "pipeline_class": Announcing}
_ROUTINE_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": ForLinking}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Numba notices edits to the function's own file only; this suffix covers its callees' too.
    function.__qualname__ += "_" + fingerprint(function.__module__)
    uncached = _njit(function, **_KERNEL_OPTIONS)
    try:
        cached = _njit(function, cache=True, **_KERNEL_OPTIONS)
    except RuntimeError:  # no folder for the cache can be written
        cached = uncached

    def call(*arguments: Any, **keywords: Any) -> Any:
        """Run the kernel, even if its cache is damaged or cannot be written.

        A kernel raises nothing, so an error comes from the cache, and a second try is safe.
        """
        with suppress(*_CACHE_ERRORS):
            return cached(*arguments, **keywords)
        with suppress(*_CACHE_ERRORS):
            only_saving_failed = bool(cached.signatures)
            if not only_saving_failed:
                cached.recompile()  # empties the damaged cache
            return cached(*arguments, **keywords)
        return uncached(*arguments, **keywords)

    return cast(F, call)


def routine(function: F) -> F:
    """Compile a function that only compiled code calls."""
    return cast(F, _njit(function, **_ROUTINE_OPTIONS))


def inline(function: F) -> F:
    """Compile a routine into each of its callers, since it is small, is hot, or has only one."""
    return cast(F, _njit(function, forceinline=True, **_ROUTINE_OPTIONS))
