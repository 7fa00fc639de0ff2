"""Other ways to write the same blocks, to see how much of K comes from the writing.

Each takes the text of a built-in encoding: a line for each row, and an empty line between blocks.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from zlib import crc32


class Rewrite(NamedTuple):
    description: str  # completes the title "K with ..."
    function: Callable[[bytes], bytes]


def _without_empty_lines(text: bytes) -> bytes:
    return text.replace(b"\n\n", b"\n")


def _reorder_rows(text: bytes, order: Callable[[list[bytes]], list[bytes]]) -> bytes:
    """Return the text with the lines of each block as `order` returns them."""
    blocks = []
    for block in text.removesuffix(b"\n").split(b"\n\n"):
        lines = order(block.split(b"\n"))
        blocks.append(b"\n".join(lines))
    return b"\n\n".join(blocks) + b"\n"


def _reversed(lines: list[bytes]) -> list[bytes]:
    return lines[::-1]


def _shuffled(lines: list[bytes]) -> list[bytes]:
    """Sort the lines by a hash, which needs no seed."""
    return sorted(lines, key=crc32)


REWRITES = {
    "undelimited": Rewrite("no line between blocks", _without_empty_lines),
    "reversed": Rewrite("each block's rows reversed", partial(_reorder_rows, order=_reversed)),
    "sorted": Rewrite("each block's rows sorted", partial(_reorder_rows, order=sorted)),
    "shuffled": Rewrite("each block's rows shuffled", partial(_reorder_rows, order=_shuffled)),
}
