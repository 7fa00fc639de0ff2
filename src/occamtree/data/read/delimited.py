"""CSV, TSV and text aligned with spaces."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from occamtree.data.read import c45_syntax
from occamtree.data.read.bulk import read_bulk
from occamtree.data.read.dialect import SPACE, find_delimiter, split
from occamtree.data.read.header import HEAD_ROWS, Header, find_header
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, Record, transpose
from occamtree.data.read.text import Text, open_text
from occamtree.data.read.tidy import tidy
from occamtree.errors import InputError
from occamtree.limits import check_limit

_FOREIGN = {
    "HTML or XML": r"(?i)\s*<(\?xml|!doctype|html|table)",
    "JSON": r'\s*(\[\s*)?\{\s*"',
    "ARFF, whose name must end in .arff": r"(?i)(\s*%.*\n)*\s*@relation\s",
    "PDF": r"%PDF-",
    "binary data, or UTF-16 that needs encoding to be set": r"(?s).?\x00",
}
_HEAD_CHARACTERS = 2_000_000
_LARGE = 100_000  # bytes; below this, the short cut saves little


def read(path: Path, options: Options) -> RawTable:
    text = open_text(path, options.encoding)
    lines = _head(text)
    for kind, pattern in _FOREIGN.items():
        if re.match(pattern, "".join(lines)):
            raise InputError(f"{path} is not a table of text: it looks like {kind}")
    notes = list(text.notes)
    uci = options.names or {".data", ".test"} & set(map(str.lower, path.suffixes))
    delimiter = None
    if uci and c45_syntax.is_used(lines):
        notes.append("Read as C4.5 data: dropped each line's final full stop and any | comment.")
    else:
        delimiter = find_delimiter(lines, len(options.names) if options.names else None)

    def records() -> Iterator[Record]:
        source = text.lines()
        return split(source, delimiter, path) if delimiter else c45_syntax.split(source)

    filled = (record for record in records() if "".join(record[1]).strip())
    head = list(islice(filled, max(len(lines), 2)))
    header = find_header(head, options, path, "line")
    width = len(header.names)
    text.check_size(width, header.first_line - 1, row_bytes=width)

    def locate(row: int) -> str:
        # Rows are counted again only for a message, so a clean file never pays for it.
        return f"{path} line {next(islice(body(records, header, path), row, None))[0]}"

    cells = None
    if delimiter and delimiter != SPACE and text.size > _LARGE and width > 1:
        cells = read_bulk(text, delimiter, head, header, options)
    if cells is None:
        cells = transpose((row for _, row in body(records, header, path)), width, path)
    columns = [Column(name, each) for name, each in zip(header.names, cells, strict=True)]
    return tidy(RawTable(str(path), columns, locate, notes + header.notes, delimiter=delimiter))


def body(records: Callable[[], Iterator[Record]], header: Header, path: Path) -> Iterator[Record]:
    """The records below the header, all of its width."""
    width = len(header.names)
    for line, row in records():
        if line < header.first_line:
            continue
        if len(row) == width:
            yield line, row
        elif "".join(row).strip() not in ("", "```"):  # the fence of a pasted table
            if len(row) < width or "".join(row[width:]).strip():
                fields = f"{len(row)} field{'s' * (len(row) > 1)}"
                raise InputError(f"{path} line {line}: {fields}, but {header.origin} has {width}")
            yield line, row[:width]


def _head(text: Text) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in text.lines():
        if line.strip():
            check_limit("columns", max(map(line.count, ",;\t|")) + 1, text.path)
            lines.append(line)
            size += len(line)
        if len(lines) == HEAD_ROWS or size > _HEAD_CHARACTERS:
            break
    return lines
