"""A file of text, perhaps gzipped, that can be streamed any number of times."""

import gzip
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
import numpy as np

from occamtree.data.read.raw import check_size
from occamtree.errors import InputError
from occamtree.limits import LIMITS, check_limit

# Guessing among all code pages garbles Western text, so any other has to be named.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_LONGEST_LINE = 50_000_000
_BLOCK = 1 << 19


@dataclass(frozen=True)
class Text:
    path: Path
    encoding: str
    gzipped: bool
    size: int  # in bytes, once decompressed
    has_quotes: bool
    notes: tuple[str, ...]

    def lines(self) -> Iterator[str]:
        """The lines, each kind of line end turned into a newline."""
        opener = gzip.open if self.gzipped else open
        with opener(self.path, "rt", encoding=self.encoding, errors="surrogateescape") as file:
            try:
                for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                    if len(line) == _LONGEST_LINE:
                        raise InputError(
                            f"{self.path} line {number}: too long for a row of a table"
                        )
                    if not line.isascii():
                        line = self._checked(line, number)
                    yield line
            except UnicodeError as error:
                raise self._undecodable(self.path) from error

    def check_size(self, width: int, header_lines: int = 0, row_bytes: int = 1) -> None:
        """Refuse too many rows or cells before any is held; a row takes `row_bytes` or more."""
        check_limit("columns", width, self.path)
        if self.size // row_bytes > min(LIMITS["rows"], LIMITS["cells"] // width):
            codes = (np.frombuffer(block, np.uint8) for block in blocks(self.path, self.gzipped))
            lines = sum(int(np.count_nonzero(block == ord("\n"))) for block in codes)
            check_size(lines - header_lines, width, self.path)

    def _checked(self, line: str, number: int) -> str:
        try:
            line.encode()
        except UnicodeError:
            raise self._undecodable(f"{self.path} line {number}") from None
        return line.removeprefix("\ufeff")

    def _undecodable(self, place: object) -> InputError:
        return InputError(f"{place}: not {self.encoding} text; set encoding, or save it as UTF-8")


def open_text(path: Path, encoding: str | None) -> Text:
    """Survey a file in one pass and little memory, so that a huge one is refused at once."""
    with path.open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    check_limit("bytes", path.stat().st_size, path)
    size, has_quotes, sample = 0, False, b""
    for block in blocks(path, gzipped):
        size += len(block)
        check_limit("bytes", size, f"{path}, decompressed so far")
        has_quotes = has_quotes or b'"' in block
        if not sample and not block.isascii():
            sample = block  # ASCII reads the same in every encoding, so it tells nothing
    if encoding is not None:
        return Text(path, _known(encoding), gzipped, size, has_quotes, ())
    # The library's own ranking can prefer Windows-1252 to valid UTF-8 that has many symbols.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None:
        raise InputError(
            f"{path} is not Unicode or Windows-1252 text; if it is a table, set encoding"
        )
    note = "Read the text as Windows-1252; set encoding if letters look wrong."
    notes = (note,) if match.encoding == "cp1252" else ()
    return Text(path, _known(match.encoding), gzipped, size, has_quotes, notes)


def blocks(path: Path, gzipped: bool) -> Iterator[bytes]:
    """The file's bytes, cut between characters."""
    with gzip.open(path) if gzipped else path.open("rb") as file:
        while block := file.read(_BLOCK):
            while block[-1] > 127 and len(block) < 2 * _BLOCK and (more := file.read(68)):
                block += more
            yield block


def _known(encoding: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(), encoding).encoding.replace("_", "-")
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}; try 'utf-8' or 'cp1252'") from None
