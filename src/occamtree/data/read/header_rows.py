"""Headers of several rows, as survey tools export them."""

import re
from collections import Counter
from itertools import zip_longest
from math import prod

from occamtree.data.read.options import Options
from occamtree.data.read.patterns import PLACEHOLDERS, is_value_or_time
from occamtree.data.spelling import composed, name_key

_UNLIKELY = 0.03  # the chance below which a row is too unlike the others to pass as data
# What Qualtrics and SurveyMonkey put below a question. It says nothing about the column.
_FILLER = re.compile(r'\{"ImportId".*|(Open-Ended )?Response')


def joined_names(rows: list[list[str]]) -> list[str]:
    """A name for each column. A heading also covers the unheaded columns to its right."""
    names: list[str] = []
    left: list[str] = []
    for column in zip_longest(*rows, fillvalue=""):
        cells = [" ".join(composed(cell).split()) for cell in column]
        if cells[0]:
            cells[1:] = ["" if _FILLER.fullmatch(cell) else cell for cell in cells[1:]]
        first = next((at for at, cell in enumerate(cells) if cell), 0)
        left = (left or cells)[:first] + cells[first:]
        parts: dict[str, str] = {}
        for cell in filter(None, left):  # "StartDate" above "Start Date" is said once
            parts.setdefault(cell.replace(" ", "").lower(), cell)
        names.append(" ".join(parts.values()))
    return names


def rows_continuing(header: list[str], rows: list[list[str]], options: Options) -> int:
    """How many of the `rows` below `header` look like more of it."""
    for count in (2, 1):
        data = rows[count:]
        if len(data) > 1 and all(_continues(header, row, data, options) for row in rows[:count]):
            return count
    return 0


def _continues(header: list[str], row: list[str], data: list[list[str]], options: Options) -> bool:
    if row == header:  # joined files repeat their header
        return False
    columns = list(zip(header, row, zip_longest(*data, fillvalue=""), strict=False))
    # Subheadings name the columns that the header leaves blank, and leave a full column blank.
    gaps = [cell for name, cell, below in columns[1:] if not name and any(below)]
    spanned = any(name and cell in ("", name) and all(below) for name, cell, below in columns)
    if gaps and all(gaps) and spanned:
        return True

    def known(cell: str) -> bool:
        return cell.lower() not in PLACEHOLDERS and cell not in options.missing_values

    discrete = set(map(name_key, options.discrete))
    familiar = misfits = 0
    chances = []  # that a row of data has a new word in a column, by Good and Turing's estimate
    for name, cell, below in columns:
        if is_value_or_time(cell) or (known(cell) and cell in below):
            familiar += 1
            continue
        if not known(cell) or len(cells := list(filter(known, below))) < 2:
            continue
        words = Counter(each for each in cells if not is_value_or_time(each))
        is_question = cell.endswith("?") and not any(word.endswith("?") for word in words)
        above_values = not words and name_key(name) not in discrete
        misfits += above_values or is_question
        chances.append((list(words.values()).count(1) + 1) / (len(cells) + 1))
    # One rare level is no evidence, so two columns must agree.
    rare = sum(chance < 0.5 for chance in chances) > 1 and prod(chances) < _UNLIKELY
    return misfits > familiar or (rare and not familiar)
