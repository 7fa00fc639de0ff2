"""Other ways to write the same blocks, to see how much of K comes from the writing."""

from collections.abc import Callable
from zlib import crc32


def _each_block(order: Callable[[list[bytes]], list[bytes]]) -> Callable[[bytes], bytes]:
    def rewrite(text: bytes) -> bytes:
        blocks = (block.split(b"\n") for block in text.removesuffix(b"\n").split(b"\n\n"))
        return b"\n\n".join(b"\n".join(order(rows)) for rows in blocks) + b"\n"

    return rewrite


REWRITES: dict[str, tuple[str, Callable[[bytes], bytes]]] = {
    "undelimited": ("no line between blocks", lambda text: text.replace(b"\n\n", b"\n")),
    "reversed": ("each block's rows reversed", _each_block(lambda rows: rows[::-1])),
    "sorted": ("each block's rows sorted", _each_block(sorted)),
    "shuffled": ("each block's rows shuffled", _each_block(lambda rows: sorted(rows, key=crc32))),
}
