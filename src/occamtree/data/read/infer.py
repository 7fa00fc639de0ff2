"""Decide whether a column of text holds numbers, dates, times or categories, and read it so.

A kind that the file or the caller declares is obeyed. Otherwise the column is tried as the kind
that most of its rows look like, and holds categories if that fails. The hard case is a column with
some texts that do not fit. If they look like slips, such as one "two" among numbers, the file is
refused, since categories would hide the mistake. If they look intended, such as "3+" after 0, 1
and 2, the column holds categories, and a note says why.
"""

from collections.abc import Collection
from enum import Enum, auto
from typing import TypeAlias

import numpy as np
import pandas as pd

from occamtree.data.read.categories import with_declared_levels, with_found_levels
from occamtree.data.read.choices import may_be_choices
from occamtree.data.read.dates import all_fit_format, date_column, parse_dates
from occamtree.data.read.decimal_marks import decimal_of_file
from occamtree.data.read.numbers import Numbers
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import (
    ALWAYS_MISSING,
    BOOLEANS,
    DATE_PATTERN,
    DECIMAL_MARKS,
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

_MAX_SCALE_STEPS = 10  # more distinct numbers than this are measurements rather than labels
_MAX_DISTINCT_SLIPS = 2  # more distinct texts that do not fit are probably intended
_NUMBERS_PER_RARE_WORD = 10  # words are rare if at least this many rows have a number for each
_TEXTS_TRIED_FIRST = 100
_MISFITS_SHOWN = 3

_HAS_DIGIT_OR_IS_INFINITE = "(?s:.*[0-9].*)|[+-]?inf"
_LIST_OF_CHOICES = "[0-9]{1,2}(,[0-9]{1,2})+"
_HAS_TWO_COMMAS = ".*,.*,.*"
_DURATION_OR_RATIO = "-?[0-9]+:[0-9:.]+"  # 25:30 or 16:9
_END_OF_SCALE = "[<>]?=?[0-9]+[^0-9.,]*"  # 3+, 5more or <=2

_CURE = "correct it, list it under missing values, or list the column under discrete"


class _Shape(Enum):
    """What most of a column's rows look like, before any is parsed."""

    DATE = auto()
    NUMBER = auto()
    TIME = auto()
    OTHER = auto()


def values_from_text(
    cells: TextColumn, column: Column, table: RawTable, options: Options
) -> Values:
    """Return a column's values in its declared or inferred kind. Notes are left in `cells`."""
    listed_missing = cells.exactly(options.missing_values)
    always_missing = listed_missing | cells.among(ALWAYS_MISSING)
    if column.kind == "discrete":
        if column.levels is None:
            return with_found_levels(cells, always_missing, merge=False, place=table.place)
        return with_declared_levels(
            cells,
            column.levels,
            ordered=column.ordered,
            listed_missing=listed_missing,
            place=table.place,
        )

    missing = always_missing | cells.among(PLACEHOLDERS)
    parser = _Parser(cells, missing=missing, column=column, table=table, options=options)
    values = parser.parse()
    if values is None:
        if not _are_booleans(cells, missing):
            # Among words, "NA", "None" and "-" can be real levels.
            missing = always_missing | cells.among(MISSING)
            _note_kept_placeholders(cells, missing)
        values = with_found_levels(cells, missing, merge=True, place=table.place)
    cells.notes += missing_notes(cells.name, cells.spellings(missing & ~always_missing))
    return values


def missing_notes(name: str, placeholders: Collection[str]) -> list[str]:
    """Return the note that `placeholders` were read as missing, or no note if there are none."""
    if not placeholders:
        return []
    return [f"In {name!r}, read {listed(sorted(placeholders))} as missing."]


def _are_booleans(cells: TextColumn, missing: np.ndarray) -> bool:
    """Return whether some rows are not missing, and all of those are true or false."""
    known_rows = cells.count_rows(~missing)
    return known_rows > 0 and cells.count_rows(~missing & cells.among(BOOLEANS)) == known_rows


def _note_kept_placeholders(cells: TextColumn, missing: np.ndarray) -> None:
    """Tell the user about levels, such as "NA", that may have been meant as missing."""
    kept = cells.spellings(cells.among(MAYBE_MISSING) & ~missing)
    if kept:
        cells.notes.append(
            f"In {cells.name!r}, kept {listed(kept)} as a level; "
            "list it under missing values if it means unknown."
        )


class _Parser:
    """An attempt to read a column as numbers, times or dates.

    The column's declared kind is "continuous", "dates" or None.
    """

    def __init__(
        self,
        cells: TextColumn,
        *,
        missing: np.ndarray,
        column: Column,
        table: RawTable,
        options: Options,
    ) -> None:
        self.cells = cells
        self.missing = missing
        self.known = cells.known(missing)
        self.column = column
        self.table = table
        self.options = options
        self.declared_decimal = column.decimal or options.decimal
        mark = column.remembered.get("decimal")
        self.remembered_decimal = mark if mark in DECIMAL_MARKS else None
        self._found_numbers: Numbers | None = None

    def parse(self) -> Values | None:
        """Return the column as numbers, times or dates, or None if it holds categories."""
        if self.column.kind == "continuous":
            return self._read_numbers()
        is_inferred = self.column.kind is None
        if is_inferred and not self.known.any():
            return self._try_as_empty()
        if is_inferred and not self._has_digits():
            return None

        shape = self._majority_shape()
        if is_inferred and shape is _Shape.NUMBER:
            if self._holds_choices():
                return None
            if self._holds_numbers():
                return self._read_numbers()

        date_format = self._date_format()
        if shape is _Shape.TIME and not all_fit_format(self.cells, self.known, date_format):
            times = self._try_as_times()
            if times is not None:
                return times
        if self.column.kind == "dates" or shape is _Shape.DATE or date_format:
            return self._try_as_dates(date_format, shape)
        return None

    def _try_as_empty(self) -> np.ndarray | None:
        """Return a column of placeholders as NaN, or None if some, like "None", can be levels."""
        cells = self.cells
        surely_missing = cells.among(MISSING) | cells.exactly(self.options.missing_values)
        if cells.count_rows(~surely_missing):
            return None
        cells.notes.append(f"Column {cells.name!r} has no values.")
        return np.full(len(cells.codes), np.nan)

    def _has_digits(self) -> bool:
        """Return whether any known text has a digit, or is infinite."""
        texts = self.cells.lower
        if len(texts) > _TEXTS_TRIED_FIRST:  # the first few often settle it
            first = slice(_TEXTS_TRIED_FIRST)
            if (self.known[first] & matches(texts[first], _HAS_DIGIT_OR_IS_INFINITE)).any():
                return True
        return bool((self.known & matches(texts, _HAS_DIGIT_OR_IS_INFINITE)).any())

    def _majority_shape(self) -> _Shape:
        """Return the shape of most known rows. Only that kind is worth parsing."""
        # Dates come first, since 31.01.2024 also has the rough shape of a number.
        if self.cells.mostly(self.known, DATE_PATTERN):
            return _Shape.DATE
        if self.cells.mostly(self.known, ROUGH_NUMBER):
            return _Shape.NUMBER
        if self.cells.mostly(self.known, TIME_PATTERN):
            return _Shape.TIME
        return _Shape.OTHER

    def _numbers(self) -> Numbers:
        """Return the numbers among the texts. Finding them is slow, so it is done once at most."""
        if self._found_numbers is None:
            self._found_numbers = Numbers.find(
                self.cells, self.declared_decimal, self.remembered_decimal
            )
        return self._found_numbers

    def _holds_choices(self) -> bool:
        """Return whether cells such as 1,2 list several choices, and are not numbers."""
        if self.declared_decimal:
            return False
        cells = self.cells
        is_list = self.known & matches(cells.texts, _LIST_OF_CHOICES)
        if not is_list.any():
            return False
        if not may_be_choices(cells.spellings(self.known), self.table.delimiter):
            return False

        could_be_numbers = not matches(cells.texts, _HAS_TWO_COMMAS)[is_list].any()
        if could_be_numbers:
            decimal = self.remembered_decimal or decimal_of_file(self.table)
            if decimal == ",":
                return False
            if decimal is None:
                raise cells.error(
                    is_list,
                    "could be a list of choices or have a decimal comma; "
                    "list the column under discrete, or set decimal to ','",
                )
        self._note_discrete("its cells list several choices")
        return True

    def _holds_numbers(self) -> bool:
        """Return whether the column is one of numbers, so that any word in it is a mistake."""
        numbers = self._numbers()
        is_number = self.known & numbers.is_number
        is_word = self.known & ~numbers.is_number
        if self.cells.count_rows(is_number) <= self.cells.count_rows(is_word):
            return False
        if numbers.are_codes():
            self._note_discrete(
                "its digits look like codes; list it under continuous if it holds amounts"
            )
            return False
        if self._words_are_slips(is_word, is_number):
            return True
        self._note_misfits(is_word, among="numbers")
        return False

    def _words_are_slips(self, is_word: np.ndarray, is_number: np.ndarray) -> bool:
        """Return whether the words among numbers, if any, look like mistakes and not levels."""
        word_rows = self.cells.count_rows(is_word)
        if word_rows <= 1:
            return True
        words_are_rare = _NUMBERS_PER_RARE_WORD * word_rows <= self.cells.count_rows(is_number)
        are_measurements = is_number.sum() > _MAX_SCALE_STEPS
        if are_measurements:
            return words_are_rare or bool(is_word.sum() <= _MAX_DISTINCT_SLIPS)
        if not words_are_rare:
            return False
        words_end_scale = matches(self.cells.texts, _END_OF_SCALE)[is_word].all()
        return not words_end_scale

    def _read_numbers(self) -> np.ndarray:
        """Return the column as numbers, and refuse any word in it."""
        numbers = self._numbers()
        is_word = self.known & ~numbers.is_number
        if is_word.any():
            raise self.cells.error(is_word, f"is not a number; {_CURE}")
        return numbers.values(self.missing, self.table)

    def _try_as_times(self) -> Values | None:
        """Return the column as times of day, or None if the other texts in it look intended."""
        cells = self.cells
        times = parse_times(cells, self.known)
        is_misfit = self.known & np.isnat(times)
        if not is_misfit.any():
            return as_times(times[cells.codes])
        if self.column.kind == "dates" or self._misfit_times_are_slips(is_misfit):
            raise cells.error(is_misfit, f"is not a time of day; {_CURE}")
        self._note_misfits(is_misfit, among="times of day")
        return None

    def _misfit_times_are_slips(self, is_misfit: np.ndarray) -> bool:
        """Return whether the texts among times of day are few, and not durations or ratios."""
        if is_misfit.sum() > _MAX_DISTINCT_SLIPS:
            return False
        return not matches(self.cells.texts, _DURATION_OR_RATIO)[is_misfit].any()

    def _date_format(self) -> str | None:
        """Return the declared date format, or else an earlier file's if every known text has it."""
        declared = self.column.date_format or self.options.date_format
        if declared:
            return declared
        remembered = self.column.remembered.get("format")
        return remembered if all_fit_format(self.cells, self.known, remembered) else None

    def _try_as_dates(self, date_format: str | None, shape: _Shape) -> Values | None:
        """Return the column as dates, or None if too few of its texts are dates."""
        cells = self.cells
        dates = parse_dates(
            cells,
            self.known,
            date_format=date_format,
            remembered_order=self.column.remembered.get("order"),
        )
        is_misfit = self.known & np.isnat(dates)
        if self._holds_dates(is_misfit, shape):
            if is_misfit.any():
                raise cells.error(is_misfit, f"is not a date; set a date format that fits, {_CURE}")
            return date_column(cells, self.known, dates)

        cells.read_as.clear()  # parsing recorded a format or an order that is not used after all
        if shape is _Shape.DATE:
            cells.notes.append(
                f"Read {cells.name!r} as discrete; if it holds dates, set a date format that fits."
            )
        return None

    def _holds_dates(self, is_misfit: np.ndarray, shape: _Shape) -> bool:
        """Return whether the column is one of dates, so that any other text in it is a mistake."""
        if self.column.kind == "dates":
            return True
        if shape is _Shape.DATE and not is_misfit.any():
            return True
        # A number such as 2024 or 20240131 parses as a date too, so it is no evidence.
        is_only_date = self.known & ~is_misfit & ~self._numbers().is_number
        return 2 * self.cells.count_rows(is_only_date) > self.cells.count_rows(self.known)

    def _note_misfits(self, is_misfit: np.ndarray, among: str) -> None:
        examples = listed(self.cells.spellings(is_misfit), _MISFITS_SHOWN)
        self._note_discrete(f"it has {examples} among its {among}")

    def _note_discrete(self, reason: str) -> None:
        self.cells.notes.append(f"Read {self.cells.name!r} as discrete because {reason}.")
