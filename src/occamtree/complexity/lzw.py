"""The size that Unix `compress` gives a text with a row added, without reading the text again.

Its output is one code for each phrase, and the width of a code depends only on how many came
before. So it is enough to keep the dictionary and the phrase in progress, and to count on.
This holds until the dictionary is full, when `compress` may start afresh.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, int64, kernel, routine

_FIRST_CODE, _CAPACITY = 257, 1 << 16
_HEADER_BYTES = 3


class Dictionary(NamedTuple):
    """An open hash table from a phrase's code and next byte to the longer phrase's code."""

    keys: np.ndarray  # 0 where free
    codes: np.ndarray


class Resumable:
    def __init__(self, text: bytes) -> None:
        self._known = _dictionary(min(len(text), _CAPACITY))
        self._phrase, self._count = _read(_dictionary(0), self._known, _bytes(text))

    def has_room_for(self, length: int) -> bool:
        return _FIRST_CODE + self._count + length < _CAPACITY

    def sizes(self, rows: bytes, starts: np.ndarray, longest: int) -> np.ndarray:
        """The compressed size with each one of the rows added."""
        sizes = np.empty(len(starts) - 1, np.int64)
        added = _dictionary(longest)
        _resume(self._known, added, self._phrase, self._count, _bytes(rows), starts, sizes)
        return sizes


def _bytes(text: bytes) -> np.ndarray:
    return np.frombuffer(text, np.uint8)


def _dictionary(entries: int) -> Dictionary:
    size = 2 << entries.bit_length()
    return Dictionary(np.zeros(size, np.int32), np.zeros(size, np.int32))


@inline
def _slot(dictionary: Dictionary, key: int) -> int:
    mask = len(dictionary.keys) - 1
    slot = (key * 2654435761 >> 13) & mask
    while dictionary.keys[slot] != 0 and dictionary.keys[slot] != key:
        slot = (slot + 1) & mask
    return slot


@routine
def _feed(
    known: Dictionary, added: Dictionary, phrase: int, count: int, text: np.ndarray
) -> tuple[int, int]:
    """Return the phrase in progress and the count of finished ones. New phrases go to `added`."""
    for byte in text:
        key = (phrase << 8 | byte) + 1
        slot = _slot(known, key)
        if known.keys[slot]:
            phrase = known.codes[slot]
            continue
        slot = _slot(added, key)
        if added.keys[slot]:
            phrase = added.codes[slot]
            continue
        if _FIRST_CODE + count < _CAPACITY:
            added.keys[slot], added.codes[slot] = key, _FIRST_CODE + count
        phrase, count = int64(byte), count + 1
    return phrase, count


@kernel
def _read(nothing: Dictionary, added: Dictionary, text: np.ndarray) -> tuple[int, int]:
    return _feed(nothing, added, int64(text[0]), int64(0), text[1:])


@kernel
def _resume(
    known: Dictionary,
    added: Dictionary,
    phrase: int,
    count: int,
    rows: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
) -> None:
    for row in range(len(sizes)):
        for slot in range(len(added.keys)):
            added.keys[slot] = 0
        codes = 1 + _feed(known, added, phrase, count, rows[starts[row] : starts[row + 1]])[1]
        bits, width = 0, 9
        while codes:  # 256 codes have 9 bits, the next 512 have 10, and so on
            alike = min(codes, 1 << (width - 1))
            bits, codes, width = bits + alike * width, codes - alike, width + 1
        sizes[row] = _HEADER_BYTES + (bits + 7) // 8
