"""Recognise and join headers of several rows, as survey tools export them.

A row below the header is more of the header if it fills the header's gaps as subheadings do, or if
it is too unlike the data below it. How unlike it is rests on Good and Turing's estimate: in a
column of n cells, of which n1 hold a word that occurs only once, the chance that one more cell
holds a new word is about (n1 + 1) / (n + 1).
"""

import re
from collections import Counter
from itertools import zip_longest
from math import prod
from typing import NamedTuple

from occamtree.data.read.head import is_known
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import is_value_or_time
from occamtree.data.spelling import composed, name_key

_MOST_CONTINUING_ROWS = 2  # Qualtrics writes this many below the names
_UNLIKELY_CELL = 0.5  # the chance below which a new word in one column counts as a surprise
_UNLIKELY_ROW = 0.03  # the chance below which a row is too unlike the others to pass as data
# What Qualtrics and SurveyMonkey put below a question. It says nothing about the column.
_FILLER = re.compile(r'\{"ImportId".*|(Open-Ended )?Response')


class _Column(NamedTuple):
    """A column, as seen from a row that may be either header or data."""

    name: str  # in the header above the row
    cell: str  # in the row
    data: tuple[str, ...]  # below the row


def joined_names(rows: list[list[str]]) -> list[str]:
    """Return a name for each column, by joining its cells in the header's `rows`.

    A heading also covers the unheaded columns to its right, as a merged cell would.
    """
    names = []
    left_headings = [""] * len(rows)
    for cells in zip_longest(*rows, fillvalue=""):
        headings = _cleaned_headings(cells)
        first_filled = next((row for row, heading in enumerate(headings) if heading), 0)
        headings[:first_filled] = left_headings[:first_filled]
        names.append(_join_distinct(headings))
        left_headings = headings
    return names


def _cleaned_headings(cells: tuple[str, ...]) -> list[str]:
    """Return a column's header cells, each on one line, and with fillers blanked."""
    headings = [" ".join(composed(cell).split()) for cell in cells]
    if headings[0]:  # a filler that has no question above it is all that names the column
        for row in range(1, len(headings)):
            if _FILLER.fullmatch(headings[row]):
                headings[row] = ""
    return headings


def _join_distinct(headings: list[str]) -> str:
    """Join headings with spaces, saying only once what repeats, as StartDate above Start Date."""
    heading_of_key: dict[str, str] = {}
    for heading in headings:
        if heading:
            key = heading.replace(" ", "").lower()
            heading_of_key.setdefault(key, heading)
    return " ".join(heading_of_key.values())


def count_continuing_rows(header: list[str], rows_below: list[list[str]], options: Options) -> int:
    """Return how many of the first `rows_below` look like more of the header."""
    for count in range(_MOST_CONTINUING_ROWS, 0, -1):
        data_rows = rows_below[count:]
        if len(data_rows) < 2:  # too few to show what data looks like
            continue
        if all(
            _continues_header(row, header=header, data_rows=data_rows, options=options)
            for row in rows_below[:count]
        ):
            return count
    return 0


def _continues_header(
    row: list[str], *, header: list[str], data_rows: list[list[str]], options: Options
) -> bool:
    """Return whether `row` belongs with the header above it, rather than with the data below."""
    if row == header:  # joined files repeat their header
        return False
    data_columns = zip_longest(*data_rows, fillvalue="")
    columns = [
        _Column(name, cell, data)
        for name, cell, data in zip(header, row, data_columns, strict=False)
    ]
    return _are_subheadings(columns) or _is_unlike_data(columns, options)


def _are_subheadings(columns: list[_Column]) -> bool:
    """Return whether the row names all the unnamed columns, and adds nothing to some named one.

    That named column must be full in the data, so that a row of data would not leave it blank.
    """
    # The first column does not count, since row numbers have no name.
    unnamed = [column for column in columns[1:] if not column.name and any(column.data)]
    if not unnamed or not all(column.cell for column in unnamed):
        return False
    for column in columns:
        adds_nothing = column.cell in ("", column.name)
        if column.name and adds_nothing and all(column.data):
            return True
    return False


def _is_unlike_data(columns: list[_Column], options: Options) -> bool:
    """Return whether the row's cells are too strange for their columns to be data.

    A cell is *familiar* if it is a value, or comes again in its column. It is a *misfit* if it is a
    word above only values, or a question above no other questions.
    """

    def is_present(cell: str) -> bool:
        return is_known(cell) and cell not in options.missing_values

    discrete_keys = {name_key(name) for name in options.discrete}
    n_familiar = 0
    n_misfits = 0
    new_word_chances = []
    for name, cell, data in columns:
        if is_value_or_time(cell) or (is_present(cell) and cell in data):
            n_familiar += 1
            continue
        if not is_present(cell):
            continue
        present_data = [other for other in data if is_present(other)]
        if len(present_data) < 2:
            continue

        word_counts = Counter(other for other in present_data if not is_value_or_time(other))
        is_above_values = not word_counts and name_key(name) not in discrete_keys
        is_only_question = cell.endswith("?") and not any(
            word.endswith("?") for word in word_counts
        )
        if is_above_values or is_only_question:
            n_misfits += 1
        n_single_words = list(word_counts.values()).count(1)
        new_word_chances.append((n_single_words + 1) / (len(present_data) + 1))

    if n_misfits > n_familiar:
        return True
    # One rare level is no evidence, so two columns must agree.
    n_surprises = sum(chance < _UNLIKELY_CELL for chance in new_word_chances)
    return n_familiar == 0 and n_surprises >= 2 and prod(new_word_chances) < _UNLIKELY_ROW
