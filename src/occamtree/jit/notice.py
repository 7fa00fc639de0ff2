"""Noticing that a kernel is not in the cache, so that the wait can be explained and put to use.

Numba makes a compiler for a function only when it must compile it. Our kernels name a compiler of
their own, so nothing here runs when other people's code is compiled.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from numba.core.compiler import Compiler

_action: ContextVar[Callable[[], None] | None] = ContextVar("action", default=None)


class Announcing(Compiler):
    """Numba's usual compiler, which first tells the user and runs the waiting action."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        _explain_the_wait()
        action = _action.get()
        if action is not None:
            _action.set(None)
            action()


@contextmanager
def before_compiling(action: Callable[[], None]) -> Iterator[None]:
    """Within this context, the first kernel that is not in the cache sets off `action`."""
    token = _action.set(action)
    try:
        yield
    finally:
        _action.reset(token)


@cache  # once in a process
def _explain_the_wait() -> None:
    print("occamtree: compiling for this machine; later runs skip this", file=sys.stderr)
