"""Read numbers from text.

There are two ways, which give the same result. *Plain* numbers, such as 12, -0.5 and 1e-3, are cast
by Arrow a whole column at a time, which is quick: see `plain_numbers`. Anything else goes to
`Numbers`, which looks at each distinct text and knows about units, thousands separators and decimal
commas. Either way a column is int64 if it is whole and complete, and otherwise float64.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.decimal_marks import decimal_of_file
from occamtree.data.read.patterns import (
    ALWAYS_MISSING,
    AMBIGUOUS_NUMBER,
    DECIMAL_MARKS,
    NUMBER_PATTERNS,
    PLACEHOLDERS,
    thousands_separator,
)
from occamtree.data.read.raw import RawTable
from occamtree.data.read.text_column import TextColumn, contains, matches
from occamtree.data.read.units import strip_unit

_PLAIN_NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?")
# In lower case: it has a digit and no letter but "e", or it may be an infinity.
_POSSIBLE_NUMBER = "[^a-df-z]*[0-9][^a-df-z]*|.*inf.*"
_WITHOUT_MARKS = "[0-9A-Za-z+-]*"
_WITHOUT_EXPONENT = "^([^eE]*[0-9.])$"
_PLACEHOLDER_ARRAY = pa.array(sorted(PLACEHOLDERS))

_LARGEST_EXACT_FLOAT = 2**53  # floats hold every whole number up to this
_INT64_DIGITS = 19
_ROWS_TO_GUESS_TYPE = 32
_ROWS_TO_SPOT_FRACTIONS = 64


def as_integers_if_whole(values: np.ndarray) -> np.ndarray:
    """Return floats as int64 if all are whole, and otherwise unchanged."""
    first_values = values[:_ROWS_TO_SPOT_FRACTIONS]  # these usually spare a look at the rest
    if not _are_whole(first_values):
        return values
    # This is also false if there is a NaN.
    are_exact = -_LARGEST_EXACT_FLOAT <= values.min() <= values.max() <= _LARGEST_EXACT_FLOAT
    if not are_exact:
        return values
    integers = values.astype(np.int64)
    return integers if (integers == values).all() else values


def writable(values: np.ndarray) -> np.ndarray:
    """Copy `values` if they are in Arrow's read-only memory, since a caller may edit the frame."""
    return np.require(values, requirements="W")


def plain_kind(texts: Iterable[str | None], decimal: str | None) -> pa.DataType | None:
    """Return int64 or float64 for a sample of plain numbers, or None if it needs `Numbers`."""
    if decimal == ",":
        return None
    known_texts = {text.strip() for text in texts if text} - ALWAYS_MISSING
    if not known_texts or not all(_PLAIN_NUMBER.fullmatch(text) for text in known_texts):
        return None
    with_point = [text for text in known_texts if "." in text]
    if not with_point:
        return pa.int64()
    if decimal is None and all(AMBIGUOUS_NUMBER.fullmatch(text) for text in with_point):
        return None  # the points may be thousands separators
    return pa.float64()


def plain_numbers(
    cells: pa.ChunkedArray, decimal: str | None
) -> tuple[np.ndarray, set[str]] | None:
    """Cast a column of plain numbers, or return None if it needs `Numbers`.

    The result is the numbers, and the placeholders such as "NA" that were read as missing.
    """
    first_cells = cells[:_ROWS_TO_GUESS_TYPE].to_pylist()
    sample = [cell for cell in first_cells if cell and cell.strip().lower() not in PLACEHOLDERS]
    number_type = plain_kind(sample, decimal)
    if number_type is None:
        return None
    values = _try_cast(cells, number_type)
    if values is not None:
        return values, set()

    # Padding and placeholders are looked for only now, since most columns have neither.
    trimmed = pc.ascii_trim_whitespace(cells)
    is_placeholder = pc.is_in(pc.ascii_lower(trimmed), _PLACEHOLDER_ARRAY)
    values = _try_cast(pc.if_else(is_placeholder, None, trimmed), number_type)
    if values is None:
        return None
    return values, set(trimmed.filter(is_placeholder).unique().to_pylist())


def _try_cast(cells: pa.ChunkedArray, number_type: pa.DataType) -> np.ndarray | None:
    """Cast text to int64 or float64, or return None if a cell is not a plain number of that type.

    Arrow also accepts "nan" and "007". They are turned down here, because each needs a note.
    """
    try:
        numbers = cells.cast(number_type)
    except pa.ArrowInvalid:
        return None
    if number_type == pa.int64():
        if _any_looks_like_code(cells):
            return None
        return writable(numbers.to_numpy())
    if pc.any(pc.is_nan(numbers)).as_py():
        return None
    return as_integers_if_whole(writable(numbers.to_numpy()))


def _any_looks_like_code(whole_numbers: pa.Array | pa.ChunkedArray) -> bool:
    """Return whether any of these texts is padded with zeros, or too long for an int64."""
    lengths = pc.binary_length(whole_numbers)
    is_padded = pc.and_(pc.starts_with(whole_numbers, "0"), pc.greater(lengths, 1))
    is_too_long = pc.greater(lengths, _INT64_DIGITS)
    return bool(pc.any(pc.or_(is_padded, is_too_long)).as_py())


def _are_whole(values: np.ndarray) -> bool:
    return bool((values == np.rint(values)).all())


@dataclass
class Numbers:
    """A column's texts, which of them are numbers, and how those are written."""

    cells: TextColumn
    bare_texts: pa.Array  # without the unit, and with an ordinary minus sign in front
    are_percentages: bool
    decimal: str | None  # None if both marks fit the same texts
    is_number: np.ndarray  # the mask of texts that are numbers

    @classmethod
    def find(
        cls, cells: TextColumn, decimal: str | None, remembered_decimal: str | None = None
    ) -> "Numbers":
        """Find the texts that are numbers, under the decimal mark that fits the most rows.

        `decimal`, if given, is the only mark allowed. `remembered_decimal` is the one to take if
        both fit the same texts.
        """
        if not matches(cells.lower, _POSSIBLE_NUMBER).any():
            return cls(
                cells=cells,
                bare_texts=cells.texts,
                are_percentages=False,
                decimal=".",
                is_number=np.zeros(len(cells.texts), bool),
            )
        bare = strip_unit(cells)
        marks = DECIMAL_MARKS if decimal is None else (decimal,)
        is_number_with = {
            mark: matches(bare.texts, NUMBER_PATTERNS[mark]) & bare.eligible for mark in marks
        }
        best_mark = max(marks, key=lambda mark: cells.count_rows(is_number_with[mark]))
        both_marks_fit = decimal is None and (is_number_with["."] == is_number_with[","]).all()
        return cls(
            cells=cells,
            bare_texts=bare.texts,
            are_percentages=bare.are_percentages,
            decimal=remembered_decimal if both_marks_fit else best_mark,
            is_number=is_number_with[best_mark],
        )

    def are_codes(self) -> bool:
        """Return whether the numbers are nothing but digits, and some are padded or too long."""
        texts = self.cells.texts.filter(self.is_number)
        return _any_looks_like_code(texts) and bool(matches(texts, "[0-9]+").all())

    def values(self, missing: np.ndarray, table: RawTable) -> np.ndarray:
        """Return the number in each row, rounded correctly, or NaN where there is none."""
        cells = self.cells
        known = self.is_number & ~missing
        texts = self._as_plain_texts(known, table)
        floats = np.full(len(known), np.nan)
        floats[known] = texts.cast(pa.float64()).to_numpy()

        is_complete = cells.count_rows(~known) == 0
        if is_complete and _are_whole(floats[known]):
            # Parsed again, since large floats are not exact. This fails for texts such as "1e3".
            with suppress(pa.ArrowInvalid):
                integers = np.zeros(len(known), np.int64)
                integers[known] = texts.cast(pa.int64()).to_numpy()
                return integers[cells.codes]
        return as_integers_if_whole(floats[cells.codes])

    def _as_plain_texts(self, known: np.ndarray, table: RawTable) -> pa.Array:
        """Rewrite the `known` numbers as plain ones, and record how they were written."""
        texts = self.bare_texts.filter(known)
        if not matches(texts, _WITHOUT_MARKS).all():
            decimal = self.decimal or self._infer_decimal(known, table)
            # A decimal point alone is not worth remembering: a later file is expected to have it.
            if contains(texts, ",").any() or (decimal == "," and contains(texts, ".").any()):
                self.cells.read_as["decimal"] = decimal
            texts = pc.replace_substring_regex(texts, thousands_separator(decimal), "")
            if decimal == ",":
                texts = pc.replace_substring(texts, ",", ".")
        if self.are_percentages:
            # An exponent divides by 100 without rounding the number a second time.
            texts = pc.replace_substring_regex(texts, _WITHOUT_EXPONENT, r"\1e-2")
            self.cells.read_as["unit"] = "%"
            self.cells.notes.append(f"Read the percentages in {self.cells.name!r} as fractions.")
        return texts

    def _infer_decimal(self, known: np.ndarray, table: RawTable) -> str:
        """Return the decimal mark of a column whose numbers, like 1.234 or 1,234, fit both marks.

        It is a point in a comma-separated file, and elsewhere the mark that other columns show.
        Failing that, a point is still taken as decimal, except among semicolons, where decimal
        commas are common.
        """
        has_point = known & contains(self.bare_texts, ".")
        has_comma = known & contains(self.bare_texts, ",")
        has_mark = has_point | has_comma
        if not has_mark.any():
            return "."

        decimal = "." if table.delimiter == "," else decimal_of_file(table)
        if decimal is None:
            if has_comma.any() or table.delimiter == ";":
                raise self.cells.error(
                    has_mark,
                    "could have a decimal mark or a thousands separator; set decimal to '.' or ','",
                )
            return "."
        if decimal == "," and has_point.any():
            self._note_thousands_separators("points")
        elif decimal == "." and has_comma.any():
            self._note_thousands_separators("commas")
        return decimal

    def _note_thousands_separators(self, marks: str) -> None:
        self.cells.notes.append(
            f"Read the {marks} in {self.cells.name!r} as thousands separators; "
            "set decimal if they are not."
        )
