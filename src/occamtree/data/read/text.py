"""Load a text file, which may be gzipped, as UTF-8 with one kind of line end.

A file that is already plain ASCII with such line ends is mapped into memory and never copied.
"""

import gzip
import mmap
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from occamtree.errors import InputError
from occamtree.limits import check_limit

_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_STEP = 1 << 19  # bytes that are decompressed between two checks of the size
_LAST_ASCII_CODE = 127
_BYTE_ORDER_MARK = "\ufeff"
_LINE = re.compile(rb".*\n|.+")


@dataclass(frozen=True)
class Text:
    """A file's content, and notes for the user on how it was decoded."""

    utf8: Any  # bytes, or the file mapped into memory; every line end is "\n"
    notes: list[str]

    def lines(self) -> Iterator[str]:
        """Yield the lines one at a time, with their line ends."""
        return (match[0].decode() for match in _LINE.finditer(self.utf8))


def read_text(path: Path, encoding: str | None) -> Text:
    """Load the file at `path`. If `encoding` is None, it is detected."""
    content = _read_bytes(path)
    notes: list[str] = []
    if encoding or not _is_ascii(content):  # ASCII is UTF-8 already
        if encoding is None:
            text, notes = _decode_by_detection(bytes(content), path)
        else:
            text = _decode_as(encoding, bytes(content), path)
        content = _without_byte_order_marks(text).encode(errors="replace")
    if content.find(b"\r") >= 0:
        content = bytes(content).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return Text(content, notes)


def _read_bytes(path: Path) -> Any:
    """Return a gzipped file's content as bytes, and map any other file into memory."""
    size = path.stat().st_size
    check_limit("bytes", size, path)
    with path.open("rb") as file:
        if file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC:
            return _decompress(path)
        if size == 0:  # an empty file cannot be mapped
            return b""
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _decompress(path: Path) -> bytes:
    """Return the content of a gzipped file.

    It is measured first, so that a file that expands too far is refused without filling the memory.
    """
    with gzip.open(path) as unpacked:
        while unpacked.read(_GZIP_STEP):
            check_limit("bytes", unpacked.tell(), f"{path}, decompressed so far")
        unpacked.seek(0)
        return unpacked.read()


def _is_ascii(content: bytes) -> bool:
    # A mapped file has no method `isascii`.
    return np.frombuffer(content, np.uint8).max(initial=0) <= _LAST_ASCII_CODE


def _decode_by_detection(content: bytes, path: Path) -> tuple[str, list[str]]:
    """Decode Unicode or Windows-1252, and return the text with any note for the user."""
    from bs4 import UnicodeDammit  # slow to import, and most files do not need it

    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    encoding = decoded.original_encoding or ""
    # Any other code page is the library's guess, which is often wrong for a table.
    is_trusted = encoding.startswith(("utf", "cp1252"))
    if text and (decoded.contains_replacement_characters or not is_trusted):
        raise InputError(f"{path} is not Unicode or Windows-1252 text; set encoding")
    if encoding == "cp1252":
        return text, ["Read the text as Windows-1252; set encoding if letters look wrong."]
    return text, []


def _decode_as(encoding: str, content: bytes, path: Path) -> str:
    """Decode with the caller's encoding, or name the first line that does not fit it."""
    try:
        return content.decode(encoding)
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}; try 'utf-8' or 'cp1252'") from None
    except UnicodeDecodeError as error:
        text_before = content[: error.start].decode(encoding, "replace")
        line = text_before.count("\n") + 1
        raise InputError(f"{path} line {line}: not {encoding} text; set encoding") from None


def _without_byte_order_marks(text: str) -> str:
    """Remove the mark from the start of any line, since files that were joined each had one."""
    return text.replace("\n" + _BYTE_ORDER_MARK, "\n").removeprefix(_BYTE_ORDER_MARK)
