"""Decide whether a column of text holds numbers, dates or categories."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from occamtree.data.read.categories import declared_levels, found_levels
from occamtree.data.read.dates import parse_dates
from occamtree.data.read.numbers import Numbers
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import (
    ALWAYS_MISSING,
    DATE_PATTERN,
    MAYBE_MISSING,
    MISSING,
    PLACEHOLDERS,
)
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.text_column import TextColumn, matches
from occamtree.errors import listed

Values: TypeAlias = np.ndarray | pd.Categorical

_FEW = 10  # distinct numbers; more than this are measurements rather than labels
_CURE = "correct it, list it under missing values, or list the column under discrete"


def from_text(cells: TextColumn, column: Column, table: RawTable, options: Options) -> Values:
    given = cells.exactly(options.missing_values)
    blank = given | cells.exactly(ALWAYS_MISSING)
    if column.kind == "discrete":
        if column.levels is not None:
            return declared_levels(cells, column.levels, given, table.place)
        return found_levels(cells, blank, merge=False, place=table.place)

    missing = blank | cells.among(PLACEHOLDERS)
    values = _numbers_or_dates(cells, missing, column, table, options)
    if values is None:
        if not cells.rows(~missing) or cells.rows(~missing & ~cells.among(("true", "false"))):
            missing = blank | cells.among(MISSING)
            if kept := cells.spellings(cells.among(MAYBE_MISSING) & ~missing):
                cells.notes.append(
                    f"In {cells.name!r}, kept {listed(kept)} as a level; "
                    "list it under missing values if it means unknown."
                )
        values = found_levels(cells, missing, merge=True, place=table.place)
    if (missing & ~blank).any():
        cells.notes.append(
            f"In {cells.name!r}, read {listed(cells.spellings(missing & ~blank))} as missing."
        )
    return values


def _numbers_or_dates(
    cells: TextColumn, missing: np.ndarray, column: Column, table: RawTable, options: Options
) -> np.ndarray | None:
    """The column as numbers or dates, or None if it holds categories."""
    known = ~missing & (cells.counts > 0)
    if column.kind is None and not known.any():
        if cells.rows(~cells.among(MISSING) & ~cells.exactly(options.missing_values)):
            return None
        cells.notes.append(f"Column {cells.name!r} has no values.")
        return np.full(len(cells.codes), np.nan)
    if column.kind is None and not matches(cells.lower, "(?s).*[0-9].*|[+-]?inf")[known].any():
        return None
    date_format = column.date_format or options.date_format
    if column.kind == "dates":
        return _dates(cells, known, parse_dates(cells, known, date_format))

    numbers = Numbers.find(cells, column.decimal or options.decimal)
    words = known & ~numbers.valid
    if column.kind == "continuous" or _are_numbers(cells, numbers, known):
        if words.any():
            raise cells.error(words, f"is not a number; {_CURE}")
        return numbers.values(missing, table)
    date_like = 2 * cells.rows(known & matches(cells.texts, DATE_PATTERN)) > cells.rows(known)
    if date_like or date_format:
        dates = parse_dates(cells, known, date_format)
        dated = words & ~np.isnat(dates)
        if 2 * cells.rows(dated) > cells.rows(known):
            return _dates(cells, known, dates)
        if date_like:
            cells.notes.append(
                f"Read {cells.name!r} as discrete; if it holds dates, set a date format that fits."
            )
    return None


def _are_numbers(cells: TextColumn, numbers: Numbers, known: np.ndarray) -> bool:
    """Whether a column is one of numbers, so that any word in it is a mistake."""
    valid, words = known & numbers.valid, known & ~numbers.valid
    number_rows, word_rows = cells.rows(valid), cells.rows(words)
    if number_rows <= word_rows:
        return False
    if numbers.are_codes():
        cells.notes.append(
            f"Read {cells.name!r} as discrete because its digits look like codes; "
            "list it under continuous if it holds amounts."
        )
        return False
    if word_rows <= 1:
        return True
    rare = 10 * word_rows <= number_rows
    if valid.sum() > _FEW:
        if rare or words.sum() <= 2:
            return True
    elif rare and not matches(cells.texts, "[<>]?=?[0-9]+[^0-9.,]*")[words].all():
        return True  # unlike the top of a scale, such as 0, 1, 2, 3+
    cells.notes.append(
        f"Read {cells.name!r} as discrete because it has {listed(cells.spellings(words), 3)} "
        "among its numbers."
    )
    return False


def _dates(cells: TextColumn, known: np.ndarray, dates: np.ndarray) -> np.ndarray:
    if (stray := known & np.isnat(dates)).any():
        raise cells.error(stray, f"is not a date; set a date format that fits, {_CURE}")
    return dates[cells.codes]
