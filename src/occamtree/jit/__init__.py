"""The one way that code is compiled.

Compiled code allocates nothing: NumPy hands it every array. That lets Numba leave out reference
counting, which halves the time to compile and makes a call with many arrays cheap.
"""

import pickle
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from occamtree.fingerprint import fingerprint
from occamtree.jit.linking import ForLinking

F = TypeVar("F", bound=Callable[..., Any])
Record = Any  # one element of a structured array; its fields are attributes in compiled code
int64: Any = np.int64  # wrap a constant argument in this, or Numba compiles for that one value

WORK_PER_CALL = 20_000_000  # cells; then a long kernel returns to Python, which can see Ctrl-C

_CACHE_ERRORS = OSError, EOFError, pickle.UnpicklingError, ValueError, RuntimeError
_njit: Any = numba.njit
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_ROUTINE_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": ForLinking}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Numba notices edits to the function's own file only; this suffix covers its callees' too.
    function.__qualname__ += "_" + fingerprint(function.__module__)
    uncached = _njit(function, nogil=True, **_OPTIONS)
    try:
        compiled = _njit(function, nogil=True, cache=True, **_OPTIONS)
    except RuntimeError:  # no folder for the cache can be written
        compiled = uncached

    def call(*arguments: Any, **keywords: Any) -> Any:
        """A kernel raises nothing, so an error comes from its cache, before it has run."""
        try:
            return compiled(*arguments, **keywords)
        except _CACHE_ERRORS:
            with suppress(*_CACHE_ERRORS):
                if not compiled.signatures:  # else it was compiled, and only saving failed
                    compiled.recompile()  # empties the damaged cache
                return compiled(*arguments, **keywords)
        return uncached(*arguments, **keywords)

    return cast(F, call)


def routine(function: F) -> F:
    """Compile a function that only compiled code calls."""
    return cast(F, _njit(function, **_ROUTINE_OPTIONS))


def inline(function: F) -> F:
    """A routine that is copied into its callers, since it is small, is hot, or has only one."""
    return cast(F, _njit(function, forceinline=True, **_ROUTINE_OPTIONS))


class _FirstCompilation(event.Listener):
    def __init__(self, action: Callable[[], None]) -> None:
        self.action, self.done = action, False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("occamtree.")
        if ours and not self.done:
            self.done = True
            self.action()

    def on_end(self, ended: Any) -> None:
        pass


def before_compiling(action: Callable[[], None]) -> AbstractContextManager:
    """Within this context, the first kernel that is not in the cache sets off `action`."""
    return event.install_listener("numba:compile", _FirstCompilation(action))


def _explain_the_wait() -> None:
    print("occamtree: compiling for this machine; later runs skip this", file=sys.stderr)


event.register("numba:compile", _FirstCompilation(_explain_the_wait))
