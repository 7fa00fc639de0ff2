"""CSV that a spreadsheet opens without running anyone's text as a formula."""

import re
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"[+-]|[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def _defused(cell: str) -> str:
    """An apostrophe makes a cell text. Numbers, and the labels + and -, need none."""
    return "'" + cell if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def write_csv(frame: pd.DataFrame, file: BinaryIO) -> None:
    names, columns, quoted = [_defused(str(name)) for name in frame], [], False
    for _, column in frame.items():
        if column.dtype.kind in "iufM":
            columns.append(pa.array(column))
            continue
        codes, levels = pd.factorize(column)
        texts = [_defused(str(level)) for level in levels]
        quoted |= any(map(_NEEDS_QUOTES.search, texts))
        columns.append(pa.array(texts, pa.string()).take(pa.array(codes, mask=codes < 0)))
    header = ('"' + x.replace('"', '""') + '"' if _NEEDS_QUOTES.search(x) else x for x in names)
    file.write(",".join(header).encode() + b"\n")
    # Arrow's "needed" quotes all text.
    style = pyarrow.csv.WriteOptions(
        include_header=False, quoting_style="needed" if quoted else "none"
    )
    pyarrow.csv.write_csv(pa.table(columns, names), file, style)
