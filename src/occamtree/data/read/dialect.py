"""Find what separates the fields of a text file."""

import re
from collections import Counter

from occamtree.data.read.csv_rows import parse
from occamtree.data.read.patterns import is_value

SPACE = " "  # any run of spaces and tabs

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
    return best if scores[best] else ","


def _score(lines: list[str], delimiter: str, width: int | None) -> tuple[float, ...]:
    """Evidence for a delimiter, strongest first; empty if it does not make a table."""
    if delimiter != SPACE and not any(delimiter in line for line in lines):
        return ()
    if delimiter == SPACE:
        rows = list(map(aligned_fields, lines))
    else:
        rows = [row for _, row in parse("".join(lines).encode(), delimiter, "the text").records()]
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
