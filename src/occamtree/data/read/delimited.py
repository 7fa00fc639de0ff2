"""CSV, TSV and text aligned with spaces."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read import c45_syntax
from occamtree.data.read.csv_rows import as_csv, parse
from occamtree.data.read.dialect import SPACE, aligned_fields, find_delimiter
from occamtree.data.read.header import HEAD_ROWS, Header, find_header
from occamtree.data.read.numbers import plain_kind
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, Record
from occamtree.data.read.text import Text, read_text
from occamtree.data.read.tidy import tidy
from occamtree.errors import InputError
from occamtree.limits import check_limit

_OTHER_FORMATS = {
    "HTML or XML": r"(?i)\s*<(\?xml|!doctype|html|table)",
    "JSON": r'\s*(\[\s*)?\{\s*"',
    "ARFF, whose name must end in .arff": r"(?i)(\s*%.*\n)*\s*@relation\s",
    "PDF": r"%PDF-",
    "binary data, or UTF-16 that needs encoding to be set": r"(?s).?\x00",
}
_HEAD_CHARACTERS = 2_000_000
_LONGEST_LINE = 50_000_000
_STRAY_QUOTE = "a quote is not closed"


def read(path: Path, options: Options) -> RawTable:
    text = read_text(path, options.encoding)
    lines = _first_lines(text, path)
    for kind, pattern in _OTHER_FORMATS.items():
        if re.match(pattern, "".join(lines)):
            raise InputError(f"{path} is not a table of text: it looks like {kind}")
    notes, utf8, delimiter = text.notes, text.utf8, None
    may_be_c45 = options.names or {".data", ".test"} & set(map(str.lower, path.suffixes))
    if may_be_c45 and c45_syntax.is_used(lines):
        notes.append("Read as C4.5 data: dropped each line's final full stop and any | comment.")
        utf8 = as_csv(map(c45_syntax.case_fields, text.lines()))
    else:
        delimiter = find_delimiter(lines, len(options.names) if options.names else None)
        if delimiter == SPACE:
            utf8 = as_csv(map(aligned_fields, text.lines()))
    separator = delimiter if delimiter and delimiter != SPACE else ","
    header = find_header(
        head := _first_records(utf8, separator, lines, path), options, path, "line"
    )
    table = read_body(utf8, separator, header, path, _floats(head, header, options))
    table.notes, table.delimiter = notes + header.notes, delimiter
    return tidy(table, options)


def read_body(
    utf8: bytes, delimiter: str, header: Header, path: Path, floats: list[bool] | None = None
) -> RawTable:
    """The rows below the header. A row of another width is refused, unless the surplus is blank."""
    width = len(header.names)
    rows = parse(utf8, delimiter, path, floats or [False] * width, header.first_line)
    faults = [(rows.stray_quote, _STRAY_QUOTE)] if rows.stray_quote else []
    kept = []
    for table, lines in rows.groups:
        count = table.num_columns
        if surplus := table.columns[0 if count < width else width :]:
            joined = pc.binary_join_element_wise(*surplus, "", null_handling="replace")
            # ``` ends a table that was pasted from Markdown.
            blank = pc.is_in(pc.utf8_trim_whitespace(joined), pa.array(["", "```"]))
            if len(wrong := lines[~blank.to_numpy()]):
                fields = f"{count} field{'s' * (count > 1)}"
                faults.append((wrong[0], f"{fields}, but {header.origin} has {width}"))
        if count >= width:
            kept.append((table.select(range(width)), lines))
    if faults:
        line, cause = min(faults, key=lambda fault: fault[0])
        raise InputError(f"{path} line {line}: {cause}")
    table = pa.concat_tables([table for table, _ in kept])
    lines = np.concatenate([lines for _, lines in kept])
    if len(kept) > 1:
        table, lines = table.take(np.argsort(lines)), np.sort(lines)
    columns = list(map(Column, header.names, table.columns))
    return RawTable(str(path), columns, lambda row: f"{path} line {lines[row]}")


def _floats(head: list[Record], header: Header, options: Options) -> list[bool] | None:
    """Which columns start as plain fractions, and can skip being text, which is quicker."""
    columns = list(zip(*(row for line, row in head if line >= header.first_line), strict=False))
    if options.discrete or options.dates or options.decimal or len(columns) != len(header.names):
        return None
    return [plain_kind(cells, None) == pa.float64() and "?" not in cells for cells in columns]


def _first_lines(text: Text, path: Path) -> list[str]:
    """The first lines that are not blank."""
    lines: list[str] = []
    size = 0
    for number, line in enumerate(text.lines(), 1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{path} line {number}: too long for a row of a table")
        if line.strip():
            check_limit("columns", max(map(line.count, ",;\t|")) + 1, path)
            lines.append(line)
            size += len(line)
        if len(lines) == HEAD_ROWS or size > _HEAD_CHARACTERS:
            break
    return lines


def _first_records(utf8: bytes, delimiter: str, lines: list[str], path: Path) -> list[Record]:
    """As many rows that are not blank as there are `lines`."""
    count, size = max(len(lines), 2), len("".join(lines).encode()) * 5 // 4 + 1
    while True:
        end = utf8.find(b"\n", size) + 1 or len(utf8)
        rows = parse(utf8[:end], delimiter, path)
        records = [record for record in rows.records() if "".join(record[1]).strip()]
        if len(records) > count or end == len(utf8):  # the last may be cut inside its quotes
            break
        size *= 4
    if rows.stray_quote and all(line > rows.stray_quote for line, _ in records[count:]):
        raise InputError(f"{path} line {rows.stray_quote}: {_STRAY_QUOTE}")
    return records[:count]
