"""How far a long fit has come, for whoever listens.

A fit calls the current `listener` with the number of steps done and their total. It is a context
variable, so that fits in different threads can have different listeners.
"""

from collections.abc import Callable
from contextvars import ContextVar


def _ignore(done: int, total: int) -> None:
    """Do nothing, since nobody listens."""


listener: ContextVar[Callable[[int, int], None]] = ContextVar("listener", default=_ignore)
