"""The ways to write blocks of rows as text. The config reads this table, so it imports lazily."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from occamtree import plugins
from occamtree.errors import unknown

Columns = Sequence[tuple[Any, Any]]  # each attribute, with its cells


class Encoder(Protocol):
    """An encoding of one table's rows."""

    def text(self, blocks: list[Any]) -> bytes:
        """The text of the blocks, each of which is an array of row numbers."""

    def row_texts(self) -> list[bytes]:
        """The text of each row, as a block by itself."""


class Frames:
    """An encoder from a function that takes each block as a DataFrame."""

    def __init__(self, function: Callable[[list[Any]], bytes], columns: Columns) -> None:
        from occamtree.data.encode import decode

        self._function, self._frame = function, decode(columns)

    def text(self, blocks: list[Any]) -> bytes:
        return self._function([self._frame.take(rows) for rows in blocks])

    def row_texts(self) -> list[bytes]:
        return [self.text([[row]]) for row in range(len(self._frame))]


def _lines(numbers: str, columns: Columns) -> Encoder:
    from occamtree.complexity.lines import Lines

    return Lines(columns, numbers)


ENCODINGS: dict[str, Callable[[Columns], Encoder]] = {
    "exact": partial(_lines, "exact"),
    "c45": partial(_lines, "c45"),
}


def encoding_named(name: str) -> Callable[[Columns], Encoder]:
    if plugins.is_plugin(name):
        return partial(Frames, plugins.function(name, bytes, "bytes"))
    if not isinstance(name, str) or name not in ENCODINGS:
        raise unknown("encoding", name, ENCODINGS)
    return ENCODINGS[name]
