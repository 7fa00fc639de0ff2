"""Find a file's decimal mark, for a column whose own cells, like 1.234 or 1,2, leave it open."""

import re

import pyarrow as pa

from occamtree.data.read.choices import may_be_choices
from occamtree.data.read.patterns import NUMBER_PATTERNS, PLACEHOLDERS
from occamtree.data.read.raw import Column, RawTable

_SAMPLED_ROWS = 200


def decimal_of_file(table: RawTable) -> str | None:
    """Return the decimal mark that the file's columns show, or None if they show none or both."""
    marks = set()
    for column in table.columns:
        if column.decimal is not None:  # set by the format, so no sign of the author's habit
            continue
        mark = _decimal_of_column(column, table.delimiter)
        if mark is not None:
            marks.add(mark)
    return marks.pop() if len(marks) == 1 else None


def _decimal_of_column(column: Column, delimiter: str | None) -> str | None:
    """Return the mark that fits most of a column's first cells, if the other mark fits fewer."""
    first_cells = column.cells[:_SAMPLED_ROWS].cast(pa.large_string()).to_pylist()
    texts = [cell.strip() for cell in first_cells if cell]
    known_texts = {text for text in texts if text.lower() not in PLACEHOLDERS}
    if may_be_choices(known_texts, delimiter):
        return None

    fit_point = _count_numbers(texts, decimal=".")
    fit_comma = _count_numbers(texts, decimal=",")
    are_mostly_numbers = 2 * max(fit_point, fit_comma) > len(texts)
    if fit_point == fit_comma or not are_mostly_numbers:
        return None
    return "." if fit_point > fit_comma else ","


def _count_numbers(texts: list[str], decimal: str) -> int:
    number = re.compile(NUMBER_PATTERNS[decimal])
    return sum(1 for text in texts if number.fullmatch(text))
