"""How far a long fit has come, for whoever listens."""

from collections.abc import Callable
from contextvars import ContextVar

# It is given the steps done, and their total.
listener: ContextVar[Callable[[int, int], None]] = ContextVar("listener", default=lambda *_: None)
