"""Find what separates the fields of a text file.

Each possible delimiter cuts the first lines into rows, and the one that makes the most regular
table wins. Two kinds of file with a single column would fool that test, and are recognised apart:
numbers with commas in them, and lists such as red;blue.

A *value* is a cell that looks like a number, a date or a boolean, rather than a word.

`csv.Sniffer` is not used because titles and decimal commas mislead it, nor CleverCSV because it is
not thread-safe.
"""

import re
from collections import Counter
from typing import NamedTuple

from occamtree.data.read.csv_rows import parse
from occamtree.data.read.patterns import is_value

DELIMITERS = ("\t", ";", ",", "|")  # in a tie, the earlier wins
SPACE = " "  # stands for any run of spaces and tabs
_NO_DELIMITER = "\x1f"  # a character that text does not hold, so each line is one field

_ALIGNED_FIELD = re.compile(r'"([^"]*)"|(\S+)')
_DELIMITER_OR_DIGIT = re.compile(r"[,;\t|0-9]")
_FINAL_DELIMITER = re.compile(r"[,;|]$")
_PREAMBLE_STARTS = ("#", "sep=", "```")  # a comment, Excel's hint, a fence from Markdown

_SAMPLED_ROWS = 10  # values are counted in this many last rows, which are furthest from any title
_LEAST_ALIGNED_SHARE = 0.9  # of rows that must agree in width if spaces are the delimiter


class _Evidence(NamedTuple):
    """How well a delimiter makes a table. Tuples compare in order, so the strongest sign leads."""

    has_expected_width: bool
    n_usual_rows: int  # rows that have the commonest width
    share_of_values: float  # among the cells; a wrong delimiter glues values into words


def aligned_fields(line: str) -> list[str]:
    """Cut a line at its runs of white space, except inside double quotes."""
    return [quoted or bare for quoted, bare in _ALIGNED_FIELD.findall(line)]


def find_delimiter(lines: list[str], expected_width: int | None) -> str:
    """Return the delimiter that cuts most of `lines` into equally many fields.

    One that gives `expected_width` fields is preferred. For a file of one column, the result is a
    delimiter that leaves its lines whole.
    """
    if _is_one_column_of_values(lines):
        return ";"  # not a comma, since any commas are inside the numbers

    delimiter = _best_delimiter(lines, expected_width)
    if delimiter is not None:
        if expected_width and len(_split(lines, delimiter)[-1]) == expected_width:
            return delimiter
        if not _is_one_column_of_lists(lines, delimiter):
            return delimiter

    widths = [len(row) for row in _split(lines, ",")]
    has_commas_in_cells = bool(widths) and widths[0] == 1 and max(widths) > 1
    return _NO_DELIMITER if has_commas_in_cells else ","


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    """Return the rows that `delimiter` makes of `lines`."""
    if delimiter == SPACE:
        return [aligned_fields(line) for line in lines]
    rows = parse("".join(lines).encode(), delimiter, place="the text")
    return [cells for _, cells in rows.records()]


def _is_one_column_of_values(lines: list[str]) -> bool:
    """Return whether the first line is a plain name, and each of the others is a single value."""
    cells = [line.strip() for line in lines if line.strip()]
    if len(cells) < 2:
        return False
    name = cells[0]
    if _DELIMITER_OR_DIGIT.search(name) or is_value(name):
        return False
    return all(is_value(cell) for cell in cells[1:])


def _best_delimiter(lines: list[str], expected_width: int | None) -> str | None:
    """Return the delimiter that has the strongest evidence, or None if none makes a table."""
    best_delimiter = None
    best_evidence = None
    for delimiter in (*DELIMITERS, SPACE):
        evidence = _weigh_delimiter(lines, delimiter, expected_width)
        if evidence is not None and (best_evidence is None or evidence > best_evidence):
            best_delimiter = delimiter
            best_evidence = evidence
    return best_delimiter


def _weigh_delimiter(
    lines: list[str], delimiter: str, expected_width: int | None
) -> _Evidence | None:
    """Return the evidence for a delimiter, or None if it does not make a table of `lines`."""
    if delimiter != SPACE and not any(delimiter in line for line in lines):
        return None
    rows = _split(lines, delimiter)
    widths = [len(row) for row in rows]
    width_counts = Counter(width for width in widths if width > 1)
    if not width_counts:
        return None
    usual_width, n_usual_rows = width_counts.most_common(1)[0]

    n_titles = widths.index(usual_width)  # the table starts at the first row of the usual width
    table = rows[n_titles:]
    cells = [cell.strip() for row in table[-_SAMPLED_ROWS:] for cell in row]
    share_of_values = sum(is_value(cell) for cell in cells) / len(cells)

    if delimiter == SPACE:  # spaces are everywhere, so they need more evidence
        follows_other_delimiter = any(_FINAL_DELIMITER.search(cell) for cell in cells)
        is_regular = n_usual_rows >= _LEAST_ALIGNED_SHARE * len(table)
        # Without values, two words to a line may well be names, such as New York.
        is_unlike_names = share_of_values > 0 or (usual_width > 2 and n_titles == 0)
        is_table = is_regular and is_unlike_names and not follows_other_delimiter
    else:
        n_cut_rows = sum(len(row) > 1 for row in table)
        is_table = n_titles == 0 or n_cut_rows > len(table) / 2
    if not is_table:
        return None
    return _Evidence(
        has_expected_width=usual_width == expected_width,
        n_usual_rows=n_usual_rows,
        share_of_values=share_of_values,
    )


def _is_one_column_of_lists(lines: list[str], delimiter: str) -> bool:
    """Return whether `lines` are a name above lists such as red;blue, not a title above a table.

    Both start with a line that has no delimiter. But an item of a list turns up again, alone on a
    line or elsewhere in another list, while a title or a column's name does not.
    """
    first_line_is_cut = len(_split(lines[:1], delimiter)[0]) > 1
    if first_line_is_cut or lines[0].startswith(_PREAMBLE_STARTS):
        return False

    lone_cells = []
    cut_rows = []
    for row in _split(lines, delimiter)[1:]:
        cells = [cell.strip() for cell in row]
        if len(cells) == 1:
            lone_cells.append(cells[0])
        elif len(cells) > 1:
            cut_rows.append(cells)
    if not cut_rows:
        return True
    first_row = cut_rows[0]  # the header, if this is a table
    later_rows = cut_rows[1:]

    has_values = any(is_value(cell) for row in later_rows for cell in row)
    if has_values and not any(is_value(cell) for cell in first_row):
        return False  # a header above numbers
    if _lone_cells_recur(lone_cells, cut_rows):
        return True
    repeats_within_row = any(len(set(row)) < len(row) for row in cut_rows)
    if has_values or repeats_within_row:  # a list names each item once
        return False

    widths_differ = any(len(row) != len(first_row) for row in later_rows)
    if widths_differ and any(set(first_row) & set(row) for row in later_rows):
        return True
    has_too_many_titles = len(lone_cells) >= max(len(later_rows), 2)
    return has_too_many_titles or _cells_change_places(first_row, later_rows)


def _lone_cells_recur(lone_cells: list[str], cut_rows: list[list[str]]) -> bool:
    """Return whether at least half of the cells that are alone on a line are also in `cut_rows`."""
    if not lone_cells:
        return False
    items = {cell for row in cut_rows for cell in row}
    n_recurring = sum(cell in items for cell in lone_cells)
    return n_recurring >= len(lone_cells) / 2


def _cells_change_places(first_row: list[str], later_rows: list[list[str]]) -> bool:
    """Return whether at least half of the cells of `first_row` come again at another position."""
    displaced_cells = set()
    for row in later_rows:
        for position, cell in enumerate(row):
            if position >= len(first_row) or cell != first_row[position]:
                displaced_cells.add(cell)
    n_moved = len(displaced_cells.intersection(first_row))
    return n_moved >= len(first_row) / 2
