"""CSV, TSV and text aligned with spaces."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from occamtree.data.read import c45_syntax
from occamtree.data.read.columns import name_key
from occamtree.data.read.dialect import SPACE, find_delimiter, split
from occamtree.data.read.header import HEAD_ROWS, Header, find_header
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, Record, check_size, transpose
from occamtree.data.read.spellings import AMBIGUOUS, is_value
from occamtree.data.read.text import Text, open_text
from occamtree.data.read.tidy import tidy
from occamtree.errors import InputError

_FOREIGN = {
    "HTML or XML": r"(?i)\s*<(\?xml|!doctype|html|table)",
    "JSON": r'\s*(\[\s*)?\{\s*"',
    "ARFF, whose name must end in .arff": r"(?i)(\s*%.*\n)*\s*@relation\s",
    "PDF": r"%PDF-",
    "binary data, or UTF-16 that needs encoding to be set": r"(?s).?\x00",
}
_HEAD_CHARACTERS = 2_000_000
_FRACTION = re.compile(r"-?[0-9]*\.[0-9]+([eE][+-]?[0-9]+)?")
_WHOLE = re.compile(r"(-?[0-9]+)?")
_LARGE = 20_000  # lines; below this, threads and tailored types cost more than they save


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
    check_size(text.line_count - 1, len(header.names), path)

    def locate(row: int) -> str:
        # Rows are counted again only for a message, so a clean file never pays for it.
        return f"{path} line {next(islice(body(records, header, path), row, None))[0]}"

    cells = None
    if delimiter and delimiter != SPACE and header.first_line:
        types = _types(head, header, options) if text.line_count > _LARGE else []
        cells = _read_quickly(text, delimiter, header, types)
        if cells is None and types:
            cells = _read_quickly(text, delimiter, header, [])
    if cells is None:
        cells = transpose((row for _, row in body(records, header, path)), len(header.names), path)
    columns = [Column(name, each) for name, each in zip(header.names, cells, strict=True)]
    return tidy(RawTable(str(path), columns, locate, notes + header.notes, delimiter=delimiter))


def body(records: Callable[[], Iterator[Record]], header: Header, path: Path) -> Iterator[Record]:
    """The records below the header, all of its width."""
    width = len(header.names)
    for line, row in records():
        if header.first_line is None or line < header.first_line:
            continue
        if len(row) == width:
            yield line, row
        elif "".join(row).strip():
            if len(row) < width or "".join(row[width:]).strip():
                fields = f"{len(row)} field{'s' * (len(row) > 1)}"
                raise InputError(f"{path} line {line}: {fields}, but {header.origin} has {width}")
            yield line, row[:width]


def _head(text: Text) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in text.lines():
        if line.strip():
            lines.append(line)
            size += len(line)
        if len(lines) == HEAD_ROWS or size > _HEAD_CHARACTERS:
            break
    return lines


def _types(head: list[Record], header: Header, options: Options) -> list[pa.DataType]:
    """Let Arrow convert the columns whose first rows show that their text is not needed."""
    rows = [row for line, row in head if line >= (header.first_line or 0)]
    as_text = set(map(name_key, options.discrete + options.dates))
    plain = options.decimal != "," and not options.missing_values
    types = []
    for name, cells in zip(header.names, zip(*rows, strict=False), strict=False):
        others = [cell for cell in cells if not _WHOLE.fullmatch(cell)]
        fractions = all(map(_FRACTION.fullmatch, others))
        certain = not all(map(AMBIGUOUS.fullmatch, others))
        if fractions and certain and plain and name and name_key(name) not in as_text:
            types.append(pa.float64())
        elif not any(map(is_value, cells)):
            types.append(pa.dictionary(pa.int32(), pa.string()))
        else:
            types.append(pa.string())
    return types


def _read_quickly(
    text: Text, delimiter: str, header: Header, types: list[pa.DataType]
) -> list[pa.ChunkedArray] | None:
    """The columns by Arrow's parser, or None if the file needs the careful one."""
    keys = [str(position) for position in range(len(header.names))]
    try:
        with pa.input_stream(text.path, compression="gzip" if text.gzipped else None) as stream:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    column_names=keys,
                    skip_rows=(header.first_line or 1) - 1,
                    encoding=codecs.lookup(text.encoding).name,
                    use_threads=text.line_count > _LARGE,
                ),
                pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=text.has_quotes),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(keys, pa.string())
                    | dict(zip(keys, types, strict=False)),
                    null_values=[""],
                ),
            )
    except (pa.ArrowInvalid, UnicodeError):
        return None
    if text.has_quotes and any(map(_may_be_misquoted, table.columns)):
        return None
    return table.columns


def _may_be_misquoted(cells: pa.ChunkedArray) -> bool:
    """Arrow lets an unclosed quote swallow lines, and misses a quote that follows a space."""
    if pa.types.is_floating(cells.type):
        return False
    for chunk in cells.chunks:
        texts = chunk.dictionary if pa.types.is_dictionary(chunk.type) else chunk
        # Searching the column's bytes at once is far quicker than searching cell by cell.
        content = (texts.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
        if b"\n" in content or b"\r" in content:
            return True
        if b'"' in content and pc.any(pc.match_substring_regex(texts, '^ +"')).as_py():
            return True
    return False
