"""The compressors that stand in for Kolmogorov complexity."""

import bz2
import lzma
import zlib
from collections.abc import Callable
from typing import NamedTuple

import ncompress
import pyppmd
import zstandard

from occamtree.errors import unknown

_MEBIBYTE = 1 << 20


class Compressor(NamedTuple):
    compress: Callable[[bytes], bytes]
    suffix: str
    window: int  # how much text it can relate; past that it forgets, or stops learning
    window_is_output: bool = False  # a table that fills up follows the compressed size instead

    def size(self, text: bytes) -> int:
        return len(self.compress(text))

    def load(self, text_size: int, compressed_size: int) -> float:
        """The share of the window that a text takes."""
        return (compressed_size if self.window_is_output else text_size) / self.window


def _xz(text: bytes) -> bytes:
    # As `xz -6`, which would spend longer clearing 8 MiB of dictionary than compressing a block.
    size = min(max(len(text), 4096), 8 * _MEBIBYTE)
    return lzma.compress(text, filters=[{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": size}])


COMPRESSORS = {
    "compress": Compressor(ncompress.compress, ".Z", 122_657, window_is_output=True),
    "gzip": Compressor(lambda text: zlib.compress(text, 6, wbits=31), ".gz", 32_768),
    "bzip2": Compressor(bz2.compress, ".bz2", 900_000),
    "xz": Compressor(_xz, ".xz", 8 * _MEBIBYTE),
    "zstd": Compressor(zstandard.compress, ".zst", 2 * _MEBIBYTE),
    "ppmd": Compressor(pyppmd.compress, ".ppmd", 400_000, window_is_output=True),
}


def compressor_named(name: str) -> Compressor:
    if not isinstance(name, str) or name not in COMPRESSORS:
        raise unknown("compressor", name, COMPRESSORS)
    return COMPRESSORS[name]
