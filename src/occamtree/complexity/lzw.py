"""The size that Unix `compress` gives a text with a row added, without reading the text again.

`compress` is LZW. It cuts a text into *phrases*, each the longest that is in its dictionary, and
writes the *code* of each. The phrase and the byte after it then enter the dictionary under the
next free code. The width of a code depends only on how many came before. So to go on from the end
of a text, it is enough to keep the dictionary, the phrase in progress and the number of codes
written. This holds until the dictionary is full, when `compress` may start afresh.

The library `ncompress` gives the same sizes, but cannot resume, so it would read a whole block
again for every row. That makes predicting 15 times as slow with 600 training rows, 80 times with
2,500, and 120 times with 10,000, where 1,000 rows would take 38 seconds.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, int64, kernel, routine

_FIRST_CODE = 257  # each byte is its own code, and 256 is the signal to start afresh
_N_CODES = 1 << 16
_FIRST_WIDTH = 9  # in bits
_HEADER_BYTES = 3

_FREE = 0  # the key of a slot that is not in use
_HASH_MULTIPLIER = 2654435761  # Knuth's: a prime near 2**32 over the golden ratio
_HASH_SHIFT = 13  # drops the product's low bits, which are poorly mixed


class Dictionary(NamedTuple):
    """An open hash table from a phrase's code and next byte to the longer phrase's code."""

    keys: np.ndarray
    codes: np.ndarray


class Resumable:
    """The state of `compress` at the end of a text, which must not be empty."""

    def __init__(self, text: bytes) -> None:
        self._dictionary = _empty_dictionary(min(len(text), _N_CODES))
        self._phrase, self._n_written = _read(
            known=_empty_dictionary(0), added=self._dictionary, text=np.frombuffer(text, np.uint8)
        )

    def has_room_for(self, length: int) -> bool:
        """Tell whether so many more bytes are sure not to fill the dictionary."""
        return _FIRST_CODE + self._n_written + length < _N_CODES

    def sizes(self, rows: bytes, starts: np.ndarray, longest: int) -> np.ndarray:
        """Return the compressed size of the text with each one of the rows added.

        Row i is `rows[starts[i] : starts[i + 1]]`, and none has more than `longest` bytes.
        """
        sizes = np.empty(len(starts) - 1, np.int64)
        _resume(
            known=self._dictionary,
            added=_empty_dictionary(longest),
            phrase=self._phrase,
            n_written=self._n_written,
            rows=np.frombuffer(rows, np.uint8),
            starts=starts,
            sizes=sizes,
        )
        return sizes


def _empty_dictionary(n_phrases: int) -> Dictionary:
    """Return a dictionary that so many phrases leave at least half free."""
    n_slots = 2 << n_phrases.bit_length()  # a power of two, so that a mask wraps a slot around
    return Dictionary(keys=np.full(n_slots, _FREE, np.int32), codes=np.zeros(n_slots, np.int32))


@kernel
def _read(known: Dictionary, added: Dictionary, text: np.ndarray) -> tuple[int, int]:
    """Read a text from its start, and return what `_feed` does. `known` must be empty."""
    return _feed(known, added, phrase=int64(text[0]), n_written=int64(0), text=text[1:])


@kernel
def _resume(
    known: Dictionary,
    added: Dictionary,
    phrase: int,
    n_written: int,
    rows: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Fill `sizes` with the size after reading each row, always from the same state."""
    for row in range(len(sizes)):
        for slot in range(len(added.keys)):
            added.keys[slot] = _FREE
        text = rows[starts[row] : starts[row + 1]]
        _, n_finished = _feed(known, added, phrase=phrase, n_written=n_written, text=text)
        sizes[row] = _output_size(n_finished + 1)  # the phrase in progress is written too


@routine
def _feed(
    known: Dictionary, added: Dictionary, phrase: int, n_written: int, text: np.ndarray
) -> tuple[int, int]:
    """Read more text, and return the phrase then in progress and the number of codes written.

    The dictionary is in two parts. New phrases go to `added`, so that `known` can be used again.
    """
    for byte in text:
        key = (phrase << 8 | byte) + 1  # never _FREE
        slot = _slot_of(known, key)
        if known.keys[slot] != _FREE:
            phrase = known.codes[slot]
            continue
        slot = _slot_of(added, key)
        if added.keys[slot] != _FREE:
            phrase = added.codes[slot]
            continue

        # The phrase ends here, and this byte starts the next.
        new_code = _FIRST_CODE + n_written
        if new_code < _N_CODES:
            added.keys[slot] = key
            added.codes[slot] = new_code
        n_written += 1
        phrase = int64(byte)
    return phrase, n_written


@inline
def _slot_of(dictionary: Dictionary, key: int) -> int:
    """Return the slot that holds the key, or else the free slot where it belongs."""
    mask = len(dictionary.keys) - 1
    slot = (key * _HASH_MULTIPLIER >> _HASH_SHIFT) & mask
    while dictionary.keys[slot] != _FREE and dictionary.keys[slot] != key:
        slot = (slot + 1) & mask
    return slot


@inline
def _output_size(n_codes: int) -> int:
    """Return the bytes of a file of so many codes: 256 of 9 bits, then 512 of 10, and so on."""
    bits = 0
    width = _FIRST_WIDTH
    while n_codes > 0:
        n_of_this_width = min(n_codes, 1 << (width - 1))
        bits += n_of_this_width * width
        n_codes -= n_of_this_width
        width += 1
    return _HEADER_BYTES + (bits + 7) // 8  # rounded up to whole bytes
