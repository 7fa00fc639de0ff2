"""The table of the compressors that stand in for Kolmogorov complexity.

A compressor's *window* is how much text it can relate. Past that it forgets the start of the text,
or stops learning, and so it no longer notices what distant rows have in common.
"""

import bz2
import lzma
import math
import warnings
import zlib
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import ncompress
import pyppmd
import zstandard

from occamtree import plugins
from occamtree.errors import InputError, unknown

DEFAULT_COMPRESSOR = "compress"  # Unix `compress`, which Paul used
TABLE = "table"  # the code in `table_code`
OVERFLOW = "the blocks are longer than the window of {}, so K misses what distant rows share"

_KIBIBYTE = 1024
_MEBIBYTE = 1024 * _KIBIBYTE
_XZ_SMALLEST_WINDOW = 4 * _KIBIBYTE
_XZ_WINDOW = 8 * _MEBIBYTE
_LZW_FULL_OUTPUT = 122_657  # the bytes that `compress` has written when its dictionary is full


class Compressor(NamedTuple):
    """A way to give blocks a size in bytes."""

    size: Callable[[bytes], float]
    compress: Callable[[bytes], bytes] | None = None  # a user's compressor gives only a size
    suffix: str = ""  # of a compressed file
    window: float = math.inf  # in bytes
    window_is_output: bool = False  # a dictionary that fills up limits the compressed size instead
    reads_cells: bool = False  # it is a `TableCode` of the blocks' cells, and takes no text
    is_lzw: bool = False  # its sizes are those of Unix `compress`

    def load(self, text: bytes, size: float) -> float:
        """Return the share of the window that a text of this compressed size takes."""
        used = size if self.window_is_output else len(text)
        return used / self.window

    def k_complexity(self, text: bytes) -> float:
        """Return the size of the text of a tree's blocks, and warn if it outgrows the window."""
        size = self.size(text)
        if self.load(text, size) > 1:
            # The warning points past `size_of` and `occamtree.k_complexity`, at the user's line.
            warnings.warn(f"{OVERFLOW.format('the compressor')}; try xz", stacklevel=4)
        return size


def _lossless(compress: Callable[[bytes], bytes], suffix: str, **traits: Any) -> Compressor:
    """Return the compressor whose size is the length of what `compress` writes."""
    return Compressor(
        size=lambda text: len(compress(text)), compress=compress, suffix=suffix, **traits
    )


def _unix_compress(text: bytes) -> bytes:
    return ncompress.compress(text)


def _gzip(text: bytes) -> bytes:
    return zlib.compress(text, level=6, wbits=31)  # 31 asks for gzip's header and widest window


def _xz(text: bytes) -> bytes:
    """Compress as `xz -6` does, but with a dictionary no larger than the text needs.

    Clearing the whole dictionary would take longer than compressing a block.
    """
    dictionary_size = min(max(len(text), _XZ_SMALLEST_WINDOW), _XZ_WINDOW)
    lzma2 = {"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": dictionary_size}
    return lzma.compress(text, filters=[lzma2])


def _refuse_text(text: bytes) -> float:
    raise InputError("the compressor 'table' reads cells, not text")


COMPRESSORS = {
    "compress": _lossless(
        _unix_compress, ".Z", window=_LZW_FULL_OUTPUT, window_is_output=True, is_lzw=True
    ),
    "gzip": _lossless(_gzip, ".gz", window=32 * _KIBIBYTE),
    "bzip2": _lossless(bz2.compress, ".bz2", window=900_000),
    "xz": _lossless(_xz, ".xz", window=_XZ_WINDOW),
    "zstd": _lossless(zstandard.compress, ".zst", window=2 * _MEBIBYTE),
    "ppmd": _lossless(pyppmd.compress, ".ppmd", window=400_000, window_is_output=True),
    TABLE: Compressor(size=_refuse_text, reads_cells=True),
}


def compressor_named(name: str) -> Compressor:
    """Return a compressor of the table, or the user's own for a name like `module:function`."""
    if plugins.is_plugin(name):
        return Compressor(size=plugins.function(name, Real, "a number of bytes"))
    if not isinstance(name, str) or name not in COMPRESSORS:
        raise unknown("compressor", name, COMPRESSORS)
    return COMPRESSORS[name]
