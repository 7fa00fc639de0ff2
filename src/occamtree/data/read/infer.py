"""Decide whether a column of text holds numbers, dates, times or categories."""

from collections.abc import Collection
from functools import cache, partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from occamtree.data.read.categories import declared_levels, found_levels
from occamtree.data.read.choices import may_be_choices
from occamtree.data.read.dates import date_column, fitting_format, parse_dates
from occamtree.data.read.numbers import Numbers, shown_decimal
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import (
    ALWAYS_MISSING,
    BOOLEANS,
    DATE_PATTERN,
    MAYBE_MISSING,
    MISSING,
    PLACEHOLDERS,
    ROUGH_NUMBER,
    TIME_PATTERN,
)
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.text_column import TextColumn, matches
from occamtree.data.read.times import as_times, parse_times
from occamtree.errors import listed

Values: TypeAlias = np.ndarray | pd.api.extensions.ExtensionArray

_FEW = 10  # distinct numbers; more than this are measurements rather than labels
_CURE = "correct it, list it under missing values, or list the column under discrete"


def from_text(cells: TextColumn, column: Column, table: RawTable, options: Options) -> Values:
    given = cells.exactly(options.missing_values)
    blank = given | cells.among(ALWAYS_MISSING)
    if column.kind == "discrete":
        if column.levels is not None:
            return declared_levels(cells, column.levels, column.ordered, given, table.place)
        return found_levels(cells, blank, merge=False, place=table.place)

    missing = blank | cells.among(PLACEHOLDERS)
    values = _numbers_or_dates(cells, missing, column, table, options)
    if values is None:
        if not cells.rows(~missing) or cells.rows(~missing & ~cells.among(BOOLEANS)):
            missing = blank | cells.among(MISSING)
            if kept := cells.spellings(cells.among(MAYBE_MISSING) & ~missing):
                cells.notes.append(
                    f"In {cells.name!r}, kept {listed(kept)} as a level; "
                    "list it under missing values if it means unknown."
                )
        values = found_levels(cells, missing, merge=True, place=table.place)
    cells.notes += missing_notes(cells.name, cells.spellings(missing & ~blank))
    return values


def missing_notes(name: str, spellings: Collection[str]) -> list[str]:
    return [f"In {name!r}, read {listed(sorted(spellings))} as missing."] if spellings else []


def _numbers_or_dates(
    cells: TextColumn, missing: np.ndarray, column: Column, table: RawTable, options: Options
) -> Values | None:
    """The column as numbers, dates or times, or None if it holds categories."""
    known = ~missing & (cells.counts > 0)
    if column.kind is None and not known.any():
        if cells.rows(~cells.among(MISSING) & ~cells.exactly(options.missing_values)):
            return None
        cells.notes.append(f"Column {cells.name!r} has no values.")
        return np.full(len(cells.codes), np.nan)
    if column.kind is None and not _has_digits(cells, known):
        return None
    # A text has at most one of these kinds, and only a kind that most rows have is worth parsing.
    date_like = cells.mostly(known, DATE_PATTERN)
    number_like = not date_like and cells.mostly(known, ROUGH_NUMBER)
    time_like = not (date_like or number_like) and cells.mostly(known, TIME_PATTERN)

    decimal, usual = column.decimal or options.decimal, column.remembered.get("decimal")
    numbers = cache(partial(Numbers.find, cells, decimal, usual if usual in (".", ",") else None))
    if column.kind == "continuous" or (number_like and column.kind is None):
        if not (column.kind or decimal) and _are_choices(cells, known, usual, table):
            return None
        if column.kind or _are_numbers(cells, numbers(), known):
            if (words := known & ~numbers().valid).any():
                raise cells.error(words, f"is not a number; {_CURE}")
            return numbers().values(missing, table)

    date_format = column.date_format or options.date_format
    date_format = date_format or fitting_format(cells, known, column.remembered.get("format"))
    if time_like and not fitting_format(cells, known, date_format):
        times = parse_times(cells, known)
        if _are_times(cells, known, known & np.isnat(times), column.kind):
            return as_times(times[cells.codes])
    if column.kind or date_like or date_format:
        dates = parse_dates(cells, known, date_format, column.remembered.get("order"))
        stray = known & np.isnat(dates)
        sure = column.kind or (date_like and not stray.any())
        if sure or 2 * cells.rows(known & ~stray & ~numbers().valid) > cells.rows(known):
            if stray.any():
                raise cells.error(stray, f"is not a date; set a date format that fits, {_CURE}")
            return date_column(cells, known, dates)
        cells.read_as.clear()
        if date_like:
            cells.notes.append(
                f"Read {cells.name!r} as discrete; if it holds dates, set a date format that fits."
            )
    return None


def _has_digits(cells: TextColumn, known: np.ndarray) -> bool:
    """Whether a known text has a digit, or is infinite. The first few often show it."""
    return any(
        (matches(cells.lower[:count], "(?s:.*[0-9].*)|[+-]?inf") & known[:count]).any()
        for count in sorted({min(len(known), 100), len(known)})
    )


def _are_choices(cells: TextColumn, known: np.ndarray, usual: str | None, table: RawTable) -> bool:
    """Whether cells such as 1,2 list several choices, and are not numbers."""
    lists = known & matches(cells.texts, "[0-9]{1,2}(,[0-9]{1,2})+")
    if not lists.any() or not may_be_choices(cells.spellings(known), table.delimiter):
        return False
    if not matches(cells.texts, ".*,.*,.*")[lists].any():
        decimal = usual if usual in (".", ",") else shown_decimal(table)
        if decimal == ",":
            return False
        if decimal is None:
            raise cells.error(
                lists,
                "could be a list of choices or have a decimal comma; "
                "list the column under discrete, or set decimal to ','",
            )
    cells.notes.append(f"Read {cells.name!r} as discrete because its cells list several choices.")
    return True


def _are_times(cells: TextColumn, known: np.ndarray, others: np.ndarray, kind: str | None) -> bool:
    """Whether a column of mostly times of day is read so. A few words among them are a mistake."""
    if not others.any():
        return True
    # Elapsed times such as 25:30 and ratios such as 16:9 are no slips of the pen.
    if kind or (others.sum() <= 2 and not matches(cells.texts, "-?[0-9]+:[0-9:.]+")[others].any()):
        raise cells.error(others, f"is not a time of day; {_CURE}")
    cells.notes.append(
        f"Read {cells.name!r} as discrete because it has {listed(cells.spellings(others), 3)} "
        "among its times of day."
    )
    return False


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
