"""Read CSV, TSV and text aligned with spaces.

The first lines show the delimiter and the header. Text in another syntax (aligned with spaces, or
C4.5's cases) is rewritten as CSV line for line, so that one parser reads the *body*, which is all
that lies below the header, and its line numbers still hold.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.c45_syntax import cases_as_csv, has_c45_syntax
from occamtree.data.read.csv_rows import NumberedRows, ParsedRows, as_csv, parse
from occamtree.data.read.dialect import DELIMITERS, SPACE, aligned_fields, find_delimiter
from occamtree.data.read.header import HEAD_ROWS, Header, find_header
from occamtree.data.read.numbers import plain_kind
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, Record
from occamtree.data.read.text import Text, read_text
from occamtree.data.read.tidy import tidy
from occamtree.errors import InputError
from occamtree.limits import check_limit

# How files begin that people mistake for tables, by what the message calls them.
_START_OF_OTHER_FORMAT = {
    "HTML or XML": r"(?i)\s*<(\?xml|!doctype|html|table)",
    "JSON": r'\s*(\[\s*)?\{\s*"',
    "ARFF, whose name must end in .arff": r"(?i)(\s*%.*\n)*\s*@relation\s",
    "PDF": r"%PDF-",
    "binary data, or UTF-16 that needs encoding to be set": r"(?s).?\x00",
}
_C45_SUFFIXES = (".data", ".test")
_HEAD_CHARACTERS = 2_000_000  # the first lines are parsed several times, so long ones are fewer
_LONGEST_LINE = 50_000_000  # characters
_CODE_FENCE = "```"  # ends a table that was pasted from Markdown
_STRAY_QUOTE = "a quote is not closed"


class _Fault(NamedTuple):
    line: int
    cause: str


def read(path: Path, options: Options) -> RawTable:
    """Read a text file whose delimiter and header are yet to be found."""
    text = read_text(path, options.encoding)
    first_lines = _first_lines(text, path)
    _refuse_other_formats(first_lines, path)

    notes = list(text.notes)
    utf8 = text.utf8
    csv_delimiter = ","  # that of `utf8`, which differs from the file's if it is rewritten
    if _may_hold_c45_cases(path, options) and has_c45_syntax(first_lines):
        notes.append("Read as C4.5 data: dropped each line's final full stop and any | comment.")
        file_delimiter = None
        utf8 = cases_as_csv(text.lines())
    else:
        expected_width = len(options.names) if options.names else None
        file_delimiter = find_delimiter(first_lines, expected_width)
        if file_delimiter == SPACE:
            utf8 = as_csv(aligned_fields(line) for line in text.lines())
        else:
            csv_delimiter = file_delimiter

    first_records = _first_records(
        utf8, delimiter=csv_delimiter, first_lines=first_lines, path=path
    )
    header = find_header(first_records, options, place=path, unit="line")
    table = read_body(
        utf8,
        delimiter=csv_delimiter,
        header=header,
        path=path,
        float_columns=_float_columns(first_records, header, options),
    )
    table.notes = notes + header.notes
    table.delimiter = file_delimiter
    return tidy(table, options)


def _first_lines(text: Text, path: Path) -> list[str]:
    """Return the first lines that are not blank, and refuse any that is too long or too wide."""
    lines: list[str] = []
    n_characters = 0
    for line_number, line in enumerate(text.lines(), 1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{path} line {line_number}: too long for a row of a table")
        if not line.strip():
            continue
        most_delimiters = max(line.count(delimiter) for delimiter in DELIMITERS)
        check_limit("columns", most_delimiters + 1, path)
        lines.append(line)
        n_characters += len(line)
        if len(lines) == HEAD_ROWS or n_characters > _HEAD_CHARACTERS:
            break
    return lines


def _refuse_other_formats(first_lines: list[str], path: Path) -> None:
    start = "".join(first_lines)
    for description, pattern in _START_OF_OTHER_FORMAT.items():
        if re.match(pattern, start):
            raise InputError(f"{path} is not a table of text: it looks like {description}")


def _may_hold_c45_cases(path: Path, options: Options) -> bool:
    """Return whether the file is named like C4.5's cases, or lacks a header as they do."""
    return bool(options.names) or any(suffix.lower() in _C45_SUFFIXES for suffix in path.suffixes)


def _first_records(
    utf8: bytes, *, delimiter: str, first_lines: list[str], path: Path
) -> list[Record]:
    """Parse the first rows that are not blank, as many as there are `first_lines`.

    A row may span lines, so ever longer beginnings of the text are parsed until there are enough.
    """
    n_wanted = max(len(first_lines), 2)  # at least a header and a row of data
    first_lines_bytes = len("".join(first_lines).encode())
    n_bytes = first_lines_bytes + first_lines_bytes // 4 + 1  # a margin, so that one try will do
    while True:
        line_break = utf8.find(b"\n", n_bytes)
        end = line_break + 1 if line_break >= 0 else len(utf8)
        rows = parse(utf8[:end], delimiter, path)
        records = [(line, cells) for line, cells in rows.records() if "".join(cells).strip()]
        # A spare row is needed, because the last may have been cut inside its quotes.
        if len(records) > n_wanted or end == len(utf8):
            break
        n_bytes *= 4

    # In a spare row, a quote that seems stray may be closed beyond the cut.
    stray_line = rows.stray_quote_line
    spare_lines = [line for line, _ in records[n_wanted:]]
    if stray_line is not None and all(stray_line < line for line in spare_lines):
        raise InputError(f"{path} line {stray_line}: {_STRAY_QUOTE}")
    return records[:n_wanted]


def _float_columns(
    first_records: list[Record], header: Header, options: Options
) -> list[bool] | None:
    """Flag the columns that start with plain fractions, or return None if all must be read as text.

    It is quicker to have Arrow parse those as numbers than to convert them from text later.
    """
    if options.discrete or options.dates or options.decimal:  # these need the file's own spelling
        return None
    data_rows = [cells for line, cells in first_records if line >= header.first_data_line]
    columns = list(zip(*data_rows, strict=False))
    if len(columns) != len(header.names):
        return None
    # To Arrow, only an empty cell is missing.
    return [plain_kind(cells, None) == pa.float64() and "?" not in cells for cells in columns]


def read_body(
    utf8: bytes,
    *,
    delimiter: str,
    header: Header,
    path: Path,
    float_columns: list[bool] | None = None,
) -> RawTable:
    """Read the rows below the header, as text except perhaps in the flagged `float_columns`.

    A row of another width than the header is refused, unless the cells that do not fit are blank.
    """
    width = len(header.names)
    if float_columns is None:
        float_columns = [False] * width
    rows = parse(
        utf8, delimiter, path, float_columns=float_columns, first_line=header.first_data_line
    )
    _refuse_first_fault(rows, header, path)
    table, lines = _merge_groups(rows.groups, width)
    return RawTable(
        place=str(path),
        columns=[
            Column(name, cells) for name, cells in zip(header.names, table.columns, strict=True)
        ],
        locate=lambda row: f"{path} line {lines[row]}",
    )


def _refuse_first_fault(rows: ParsedRows, header: Header, path: Path) -> None:
    """Raise an error for the earliest row that has a stray quote or the wrong number of fields."""
    width = len(header.names)
    faults = []
    if rows.stray_quote_line is not None:
        faults.append(_Fault(rows.stray_quote_line, _STRAY_QUOTE))
    for group in rows.groups:
        line = _first_misfit_line(group, width)
        if line is not None:
            n_fields = group.table.num_columns
            noun = "fields" if n_fields > 1 else "field"
            faults.append(_Fault(line, f"{n_fields} {noun}, but {header.origin} has {width}"))
    if faults:
        first_fault = min(faults, key=lambda fault: fault.line)
        raise InputError(f"{path} line {first_fault.line}: {first_fault.cause}")


def _first_misfit_line(group: NumberedRows, width: int) -> int | None:
    """Return the first line of a group that has content which `width` columns cannot hold."""
    table = group.table
    if table.num_columns == width:
        return None
    # No cell of a short row can be placed, since any of its fields may be the one that is lacking.
    is_short = table.num_columns < width
    unplaced_columns = table.columns if is_short else table.columns[width:]

    unplaced_text = pc.binary_join_element_wise(*unplaced_columns, "", null_handling="replace")
    is_blank = pc.is_in(pc.utf8_trim_whitespace(unplaced_text), pa.array(["", _CODE_FENCE]))
    misfit_lines = group.lines[~is_blank.to_numpy()]
    return int(misfit_lines[0]) if len(misfit_lines) else None


def _merge_groups(groups: list[NumberedRows], width: int) -> NumberedRows:
    """Merge the rows in the file's order, dropping short rows and the surplus of long ones."""
    wide_enough = [group for group in groups if group.table.num_columns >= width]
    table = pa.concat_tables([group.table.select(range(width)) for group in wide_enough])
    lines = np.concatenate([group.lines for group in wide_enough])
    if len(wide_enough) == 1:
        return NumberedRows(table, lines)
    file_order = np.argsort(lines)
    return NumberedRows(table.take(file_order), lines[file_order])
