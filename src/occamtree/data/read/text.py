"""Load a text file, which may be gzipped, and decode it."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from occamtree.errors import InputError
from occamtree.limits import check_limit


@dataclass(frozen=True)
class Text:
    utf8: bytes  # every line end is "\n"
    notes: list[str]

    def lines(self) -> Iterator[str]:
        return map(bytes.decode, io.BytesIO(self.utf8))


def read_text(path: Path, encoding: str | None) -> Text:
    utf8, notes = _to_utf8(_read_bytes(path), encoding, path)
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return Text(utf8, notes)


def _read_bytes(path: Path) -> bytes:
    check_limit("bytes", path.stat().st_size, path)
    content = path.read_bytes()
    if not content.startswith(b"\x1f\x8b"):
        return content
    # Measure first, so that a file that expands too far is refused without filling the memory.
    with gzip.open(path) as file:
        while file.read(1 << 19):
            check_limit("bytes", file.tell(), f"{path}, decompressed so far")
        file.seek(0)
        return file.read()


def _to_utf8(content: bytes, encoding: str | None, path: Path) -> tuple[bytes, list[str]]:
    notes = []
    if encoding is None:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        text, found = decoded.unicode_markup or "", decoded.original_encoding or ""
        if found == "cp1252":
            notes.append("Read the text as Windows-1252; set encoding if letters look wrong.")
        # Any other code page is the library's guess, which is often wrong for a table.
        if text and (decoded.contains_replacement_characters or not (notes or "utf-" in found)):
            raise InputError(
                f"{path} is not Unicode or Windows-1252 text; if it is a table, set encoding"
            )
    else:
        try:
            text = content.decode(encoding)
        except LookupError:
            raise InputError(
                f"there is no encoding {encoding!r}; try 'utf-8' or 'cp1252'"
            ) from None
        except UnicodeDecodeError as error:
            line = content[: error.start].decode(encoding, "replace").count("\n") + 1
            raise InputError(
                f"{path} line {line}: not {encoding} text; set encoding, or save it as UTF-8"
            ) from None
    if "utf-8" in (encoding or found) and "\ufeff" not in text:
        return content.removeprefix(codecs.BOM_UTF8), notes  # saves a copy
    # Files that were joined have a byte-order mark at the start of each.
    return re.sub("\ufeff(?<![^\r\n].)", "", text).encode(errors="replace"), notes
