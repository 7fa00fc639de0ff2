"""The table of encodings: the ways to write blocks of rows as text.

Reading a config needs this table and should be quick, so numerical code is imported only when an
encoder is made.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from occamtree import plugins
from occamtree.errors import unknown

Columns = Sequence[tuple[Any, Any]]  # each attribute, with its cells


class Encoder(Protocol):
    """An encoding of one table's rows."""

    def text(self, blocks: list[Any]) -> bytes:
        """Return the text of the blocks, each of which is an array of row numbers."""

    def row_texts(self) -> list[bytes]:
        """Return the text of each row, as a block by itself."""


class PluginEncoder:
    """An encoder from a user's function, which takes a list with a DataFrame for each block."""

    def __init__(self, function: Callable[[list[Any]], bytes], columns: Columns) -> None:
        from occamtree.data.encode import decode

        self._function = function
        self._frame = decode(columns)

    def text(self, blocks: list[Any]) -> bytes:
        frames = [self._frame.take(rows) for rows in blocks]
        return self._function(frames)

    def row_texts(self) -> list[bytes]:
        return [self.text(blocks=[[row]]) for row in range(len(self._frame))]


def _lines(columns: Columns, exact_numbers: bool) -> Encoder:
    from occamtree.complexity.lines import Lines

    return Lines(columns, exact_numbers)


ENCODINGS: dict[str, Callable[[Columns], Encoder]] = {
    "exact": partial(_lines, exact_numbers=True),
    "c45": partial(_lines, exact_numbers=False),
}


def encoding_named(name: str) -> Callable[[Columns], Encoder]:
    """Return an encoding of the table, or the user's own for a name like `module:function`."""
    if plugins.is_plugin(name):
        return partial(PluginEncoder, plugins.function(name, bytes, "bytes"))
    if not isinstance(name, str) or name not in ENCODINGS:
        raise unknown("encoding", name, ENCODINGS)
    return ENCODINGS[name]
