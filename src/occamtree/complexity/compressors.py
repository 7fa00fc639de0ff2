"""The compressors that stand in for Kolmogorov complexity."""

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

OVERFLOW = "the blocks are longer than the window of {}, so K misses what distant rows share"
TABLE = "table"  # the code in `table_code`
_MEBIBYTE = 1 << 20


class Compressor(NamedTuple):
    size: Callable[[bytes], float]  # in bytes
    compress: Callable[[bytes], bytes] | None = None  # a user's compressor gives only a size
    suffix: str = ""
    window: float = math.inf  # how much text it can relate; past that it forgets, or stops learning
    window_is_output: bool = False  # a dictionary that fills up limits the compressed size instead

    def load(self, text: bytes, size: float) -> float:
        """The share of the window that a text of this compressed size takes."""
        return (size if self.window_is_output else len(text)) / self.window

    def k_complexity(self, text: bytes) -> float:
        """The size of the text of a tree's blocks, with a warning if it outgrows the window."""
        if self.load(text, size := self.size(text)) > 1:
            warnings.warn(f"{OVERFLOW.format('the compressor')}; try xz", stacklevel=4)
        return size


def _needs_cells(text: bytes) -> float:
    raise InputError("the compressor 'table' reads cells, not text")


def _lossless(compress: Callable[[bytes], bytes], *details: Any, **more: Any) -> Compressor:
    return Compressor(lambda text: len(compress(text)), compress, *details, **more)


def _xz(text: bytes) -> bytes:
    # As `xz -6`, which would spend longer clearing 8 MiB of dictionary than compressing a block.
    size = min(max(len(text), 4096), 8 * _MEBIBYTE)
    return lzma.compress(text, filters=[{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": size}])


COMPRESSORS = {
    "compress": _lossless(
        lambda text: ncompress.compress(text), ".Z", 122_657, window_is_output=True
    ),
    "gzip": _lossless(lambda text: zlib.compress(text, 6, wbits=31), ".gz", 32_768),
    "bzip2": _lossless(bz2.compress, ".bz2", 900_000),
    "xz": _lossless(_xz, ".xz", 8 * _MEBIBYTE),
    "zstd": _lossless(zstandard.compress, ".zst", 2 * _MEBIBYTE),
    "ppmd": _lossless(pyppmd.compress, ".ppmd", 400_000, window_is_output=True),
    TABLE: Compressor(_needs_cells),
}


def compressor_named(name: str) -> Compressor:
    if plugins.is_plugin(name):
        return Compressor(plugins.function(name, Real, "a number of bytes"))
    if not isinstance(name, str) or name not in COMPRESSORS:
        raise unknown("compressor", name, COMPRESSORS)
    return COMPRESSORS[name]
