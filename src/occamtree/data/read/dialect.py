"""Find what separates the fields of a text file."""

import re
from collections import Counter

from occamtree.data.read.csv_rows import parse
from occamtree.data.read.patterns import is_value

SPACE = " "  # any run of spaces and tabs
_ONE_COLUMN = "\x1f"  # a delimiter that text does not hold

_ALIGNED_FIELD = re.compile(r'"([^"]*)"|(\S+)')
_TYPED_ROWS = 10


def aligned_fields(line: str) -> list[str]:
    return [quoted or bare for quoted, bare in _ALIGNED_FIELD.findall(line)]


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
    as_named = width and scores[best] and width == len(_split(lines, best)[-1])
    if as_named or (scores[best] and not _are_lists(lines, best)):
        return best
    first, *others = _split(lines, ",") or [[]]
    return _ONE_COLUMN if len(first) == 1 and any(len(row) > 1 for row in others) else ","


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    if delimiter == SPACE:
        return list(map(aligned_fields, lines))
    return [row for _, row in parse("".join(lines).encode(), delimiter, "the text").records()]


def _are_lists(lines: list[str], delimiter: str) -> bool:
    """Whether `lines` are one column of cells such as red;blue, and not titles above a table."""
    if len(_split(lines[:1], delimiter)[0]) > 1 or lines[0].startswith(("#", "sep=", "```")):
        return False
    rows = [[cell.strip() for cell in row] for row in _split(lines, delimiter)[1:]]
    alone = [row[0] for row in rows if len(row) == 1]
    first, *below = table = [row for row in rows if len(row) > 1] or [[]]
    has_values = any(is_value(cell) for row in below for cell in row)
    if has_values and not any(map(is_value, first)):
        return False  # a header above numbers
    # The items of lists also stand alone, or in other places; titles and column names do not.
    items = {cell for row in table for cell in row}
    if alone and 2 * sum(cell in items for cell in alone) >= len(alone):
        return True
    if has_values or any(len(set(row)) < len(row) for row in table):
        return False
    if len(set(map(len, table))) > 1 and any(set(first) & set(row) for row in below):
        return True  # lists of different lengths
    moved = {cell for row in below for at, cell in enumerate(row) if [cell] != first[at : at + 1]}
    return 2 * len(moved.intersection(first)) >= len(first) or len(alone) >= max(len(below), 2)


def _score(lines: list[str], delimiter: str, width: int | None) -> tuple[float, ...]:
    """Evidence for a delimiter, strongest first; empty if it does not make a table."""
    if delimiter != SPACE and not any(delimiter in line for line in lines):
        return ()
    rows = _split(lines, delimiter)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return ()
    usual, count = widths.most_common(1)[0]
    table = rows[[len(row) for row in rows].index(usual) :]
    cells = [cell.strip() for row in table[-_TYPED_ROWS:] for cell in row]
    values = sum(map(is_value, cells)) / len(cells)
    if delimiter == SPACE:  # spaces are everywhere, so they need more evidence
        punctuated = any(re.search(r"[,;|]$", cell) for cell in cells)
        if punctuated or count < 0.9 * len(table) or not (values or (usual > 2 and table == rows)):
            return ()
    elif 2 * sum(len(row) > 1 for row in table) <= len(table) and table != rows:
        return ()
    return usual == width, count, values
