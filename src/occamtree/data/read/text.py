"""Load a text file, which may be gzipped, and decode it."""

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


@dataclass(frozen=True)
class Text:
    utf8: Any  # bytes, or the file mapped into memory; every line end is "\n"
    notes: list[str]

    def lines(self) -> Iterator[str]:
        return (line[0].decode() for line in re.finditer(rb".*\n|.+", self.utf8))


def read_text(path: Path, encoding: str | None) -> Text:
    utf8, notes = _read_bytes(path), list[str]()
    if encoding or np.frombuffer(utf8, np.uint8).max(initial=0) > 127:  # ASCII is UTF-8 already
        text, notes = _decode(bytes(utf8), encoding, path)
        # Files that were joined have a byte-order mark at the start of each.
        utf8 = text.replace("\n\ufeff", "\n").removeprefix("\ufeff").encode(errors="replace")
    if utf8.find(b"\r") >= 0:
        utf8 = bytes(utf8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return Text(utf8, notes)


def _read_bytes(path: Path) -> Any:
    check_limit("bytes", size := path.stat().st_size, path)
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size else b""
    # Measure first, so that a file that expands too far is refused without filling the memory.
    with gzip.open(path) as unpacked:
        while unpacked.read(1 << 19):
            check_limit("bytes", unpacked.tell(), f"{path}, decompressed so far")
        unpacked.seek(0)
        return unpacked.read()


def _decode(content: bytes, encoding: str | None, path: Path) -> tuple[str, list[str]]:
    if encoding is None:
        from bs4 import UnicodeDammit

        decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        text, found = decoded.unicode_markup or "", decoded.original_encoding or ""
        # Any other code page is the library's guess, which is often wrong for a table.
        if text and (decoded.contains_replacement_characters or not re.match("utf|cp1252", found)):
            raise InputError(f"{path} is not Unicode or Windows-1252 text; set encoding")
        note = "Read the text as Windows-1252; set encoding if letters look wrong."
        return text, [note] * (found == "cp1252")
    try:
        return content.decode(encoding), []
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}; try 'utf-8' or 'cp1252'") from None
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(f"{path} line {line}: not {encoding} text; set encoding") from None
