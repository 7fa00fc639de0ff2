"""Split lines of text into fields, and find out how."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from occamtree.data.read.raw import Record
from occamtree.data.read.spellings import is_value
from occamtree.errors import InputError

SPACE = " "  # any run of spaces and tabs

_ALIGNED_FIELD = re.compile(r'"([^"]*)"|(\S+)')
_TYPED_ROWS = 10


def split(lines: Iterable[str], delimiter: str, place: object) -> Iterator[Record]:
    """Each record with its first line's number; an empty line has no fields."""
    if delimiter == SPACE:
        for number, line in enumerate(lines, 1):
            yield number, [quoted or bare for quoted, bare in _ALIGNED_FIELD.findall(line)]
        return
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line if line.endswith("\n") else line + "\n"

    number = 1
    try:
        for row in csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True):
            if len(taken) > 1 or (row and row[-1].endswith("\n")):
                # A stray quote swallows lines. Only a strict reader tells it from a line break.
                list(csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True))
            yield number, row
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        raise InputError(
            f"{place} line {number}: a quote is not closed, or a field is too long ({error})"
        ) from error


def find_delimiter(lines: list[str], width: int | None) -> str:
    """The delimiter that cuts most of `lines` into equally many fields, `width` if given.

    `csv.Sniffer` is misled by titles and decimal commas, and CleverCSV is not thread-safe.
    """
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) > 1 and not re.search(r"[,;\t|0-9]", filled[0]):
        first_is_value, *are_values = map(is_value, filled)
        if all(are_values) and not first_is_value:
            return ";"  # one column, whose commas are inside its numbers
    scores = {each: _score(lines, each, width) for each in ("\t", ";", ",", "|", SPACE)}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else ","


def _score(lines: list[str], delimiter: str, width: int | None) -> tuple[float, ...]:
    """Evidence for a delimiter, weightiest first; empty if it does not make a table."""
    if delimiter != SPACE and not any(delimiter in line for line in lines):
        return ()
    rows = []
    with suppress(InputError):  # the sample may end inside quotes
        for _, row in split(lines, delimiter, ""):
            if row:
                rows.append(row)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return ()
    usual, count = widths.most_common(1)[0]
    table = rows[[len(row) for row in rows].index(usual) :]
    cells = [cell.strip() for row in table[-_TYPED_ROWS:] for cell in row]
    values = sum(map(is_value, cells)) / len(cells)
    if delimiter == SPACE:  # spaces are everywhere, so they need more evidence
        crowded = any(re.search(r"[,;|]$", cell) for cell in cells)
        if crowded or count < 0.9 * len(table) or not (values or (usual > 2 and table == rows)):
            return ()
    elif 2 * sum(len(row) > 1 for row in table) <= len(table) and table != rows:
        return ()
    return usual == width, count, values
