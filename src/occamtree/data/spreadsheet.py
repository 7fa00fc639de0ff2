"""CSV that a spreadsheet opens without running anyone's text as a formula."""

import re
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGN_OR_NUMBER = re.compile(r"[+-]|[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def write_csv(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write a frame as CSV in UTF-8, with any text that looks like a formula made harmless."""
    names = [_defused(str(name)) for name in frame]
    arrays = []
    needs_quotes = False
    for _, column in frame.items():
        holds_numbers_or_dates = column.dtype.kind in "iufM"
        if holds_numbers_or_dates:
            arrays.append(pa.array(column))
            continue
        codes, levels = pd.factorize(column)  # so that each distinct text is looked at once
        texts = [_defused(str(level)) for level in levels]
        if any(_NEEDS_QUOTES.search(text) for text in texts):
            needs_quotes = True
        known_codes = pa.array(codes, mask=codes < 0)
        arrays.append(pa.array(texts, pa.string()).take(known_codes))

    # Arrow's style "needed" quotes all text, and Arrow would always quote the header.
    header = ",".join(_quoted_if_needed(name) for name in names)
    file.write(header.encode() + b"\n")
    quoting_style = "needed" if needs_quotes else "none"
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting_style)
    pyarrow.csv.write_csv(pa.table(arrays, names), file, options)


def _defused(text: str) -> str:
    """Put an apostrophe before what may be a formula, so that a spreadsheet takes it for text.

    Numbers, and the labels + and -, start like formulas but need none.
    """
    if _FORMULA_START.match(text) and not _SIGN_OR_NUMBER.fullmatch(text):
        return "'" + text
    return text


def _quoted_if_needed(text: str) -> str:
    if _NEEDS_QUOTES.search(text):
        escaped = text.replace('"', '""')
        return f'"{escaped}"'
    return text
