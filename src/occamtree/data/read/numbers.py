"""Numbers from text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.choices import may_be_choices
from occamtree.data.read.patterns import (
    ALWAYS_MISSING,
    AMBIGUOUS,
    GROUP_MARKS,
    PLACEHOLDERS,
    SPACES,
    UNITS,
    number_pattern,
)
from occamtree.data.read.raw import RawTable
from occamtree.data.read.text_column import TextColumn, as_mask, matches

_PATTERNS = {mark: number_pattern(mark) for mark in ".,"}
_PLACEHOLDERS = pa.array(sorted(PLACEHOLDERS))
_EXACT = 2**53  # floats hold every whole number up to this
_EVIDENCE_ROWS = 200
_QUICK_ROWS = 32
_PLAIN = re.compile(r"-?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?")


def narrowed(values: np.ndarray) -> np.ndarray:
    """Floats as integers if all are whole."""
    if not (values[:64] == np.rint(values[:64])).all():  # the first few usually decide
        return values
    if not -_EXACT <= values.min() <= values.max() <= _EXACT:  # also false of NaN
        return values
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values


def plain_kind(texts: Iterable[str | None], decimal: str | None) -> pa.DataType | None:
    """The type of texts that are all like 12, or like -0.5; None if they need `Numbers`."""
    known = {text.strip() for text in texts if text} - ALWAYS_MISSING
    if decimal == "," or not known or not all(map(_PLAIN.fullmatch, known)):
        return None
    if not (fractions := [text for text in known if "." in text]):
        return pa.int64()
    return None if decimal is None and all(map(AMBIGUOUS.fullmatch, fractions)) else pa.float64()


def plain_numbers(
    cells: pa.ChunkedArray, decimal: str | None
) -> tuple[np.ndarray, set[str]] | None:
    """A column of plain numbers, and the placeholders in it; None if it needs `Numbers`."""
    first = filter(None, cells[:_QUICK_ROWS].to_pylist())
    kind = plain_kind((text for text in first if text.strip().lower() not in PLACEHOLDERS), decimal)
    if kind is None:
        return None
    if (values := _cast(cells, kind)) is not None:
        return values, set()
    cells = pc.ascii_trim_whitespace(cells)
    missing = pc.is_in(pc.ascii_lower(cells), _PLACEHOLDERS)
    if (values := _cast(pc.if_else(missing, None, cells), kind)) is None:
        return None
    return values, set(cells.filter(missing).unique().to_pylist())


def _cast(cells: pa.ChunkedArray, kind: pa.DataType) -> np.ndarray | None:
    try:
        numbers, fractions = cells.cast(kind), kind == pa.float64()
    except pa.ArrowInvalid:
        return None
    # The cast also accepts "nan" and "007", which need a note.
    if pc.any(pc.is_nan(numbers) if fractions else _look_like_codes(cells)).as_py():
        return None
    values = np.require(numbers.to_numpy(), requirements="W")
    return narrowed(values) if fractions else values


def _look_like_codes(texts: pa.Array) -> pa.Array:
    """Which whole numbers are zero-padded, or too long for an int64."""
    lengths = pc.binary_length(texts)
    return pc.or_(
        pc.and_(pc.starts_with(texts, "0"), pc.greater(lengths, 1)), pc.greater(lengths, 19)
    )


def shown_decimal(table: RawTable) -> str | None:
    """The decimal mark that a file's other numbers show, for a column that does not."""
    seen = set()
    for column in table.columns:
        cells = column.cells[:_EVIDENCE_ROWS]
        if column.decimal is None:
            texts = [text.strip() for text in cells.cast(pa.large_string()).to_pylist() if text]
            if may_be_choices({t for t in texts if t.lower() not in PLACEHOLDERS}, table.delimiter):
                continue
            point, comma = (
                sum(re.fullmatch(_PATTERNS[mark], text) is not None for text in texts)
                for mark in ".,"
            )
            if point != comma and 2 * max(point, comma) > len(texts):
                seen.add("." if point > comma else ",")
    return seen.pop() if len(seen) == 1 else None


@dataclass
class Numbers:
    """A column's texts, and which of them are numbers."""

    cells: TextColumn
    bare: pa.Array  # the texts without unit, and with an ordinary minus sign in front
    unit: str
    decimal: str | None  # None if both marks fit equally well
    valid: np.ndarray  # which texts are numbers

    @classmethod
    def find(cls, cells: TextColumn, decimal: str | None, usual: str | None = None) -> "Numbers":
        """`decimal` is the only mark allowed, and `usual` the one to take if both fit."""
        if not matches(cells.lower, "[^a-df-z]*[0-9][^a-df-z]*|.*inf.*").any():  # all are words
            return cls(cells, cells.texts, "", ".", np.zeros(len(cells.texts), bool))
        bare, unit, same_unit = _without_unit(cells)
        fits = {mark: matches(bare, _PATTERNS[mark]) & same_unit for mark in decimal or ".,"}
        best = max(fits, key=lambda mark: cells.rows(fits[mark]))
        undecided = decimal is None and (fits["."] == fits[","]).all()
        return cls(cells, bare, unit, usual if undecided else best, fits[best])

    def are_codes(self) -> bool:
        """Whether all are unsigned and whole, and some are zero-padded or too long to hold."""
        texts = self.cells.texts.filter(self.valid)
        return bool(pc.any(_look_like_codes(texts)).as_py() and matches(texts, "[0-9]+").all())

    def values(self, missing: np.ndarray, table: RawTable) -> np.ndarray:
        """The number in each row, rounded correctly."""
        known = self.valid & ~missing
        texts = self.bare.filter(known)
        if not matches(texts, "[0-9A-Za-z+-]*").all():
            texts = self._standard(texts, known, table)
        if self.unit == "%":
            texts = pc.replace_substring_regex(texts, "^([^eE]*[0-9.])$", r"\1e-2")
            self.cells.read_as["unit"] = "%"
            self.cells.notes.append(f"Read the percentages in {self.cells.name!r} as fractions.")
        distinct = np.full(len(known), np.nan)
        distinct[known] = texts.cast(pa.float64()).to_numpy()
        if self.cells.rows(~known) == 0 and (distinct[known] == np.rint(distinct[known])).all():
            whole = np.zeros(len(known), np.int64)  # exact even where floats are not
            with suppress(pa.ArrowInvalid):
                whole[known] = texts.cast(pa.int64()).to_numpy()
                return whole[self.cells.codes]
        return narrowed(distinct[self.cells.codes])

    def _standard(self, texts: pa.Array, known: np.ndarray, table: RawTable) -> pa.Array:
        """`texts` with a decimal point and no grouping."""
        decimal = self.decimal or self._infer_decimal(known, table)
        # A point alone is worth remembering only where it could have been a separator.
        has_commas, has_points = (pc.any(pc.match_substring(texts, mark)).as_py() for mark in ",.")
        if has_commas or (has_points and decimal == ","):
            self.cells.read_as["decimal"] = decimal
        grouping = "[" + GROUP_MARKS + ("," if decimal == "." else ".") + "]"
        texts = pc.replace_substring_regex(texts, grouping, "")
        return pc.replace_substring(texts, ",", ".") if decimal == "," else texts

    def _infer_decimal(self, known: np.ndarray, table: RawTable) -> str:
        """The decimal mark of a column whose numbers, like 1.234 or 1,234, fit both marks."""
        points, commas = (known & as_mask(pc.match_substring(self.bare, mark)) for mark in ".,")
        if not (points | commas).any():
            return "."
        decimal = "." if table.delimiter == "," else shown_decimal(table)
        if decimal is None and (commas.any() or table.delimiter == ";"):
            raise self.cells.error(
                points | commas,
                "could have a decimal mark or a thousands separator; set decimal to '.' or ','",
            )
        if (points if decimal == "," else commas).any():
            mark = "points" if decimal == "," else "commas"
            self.cells.notes.append(
                f"Read the {mark} in {self.cells.name!r} as thousands separators; "
                "set decimal if they are not."
            )
        return decimal or "."


def _without_unit(cells: TextColumn) -> tuple[pa.Array, str, np.ndarray]:
    """The texts without the commonest unit, that unit, and which texts agree with it."""
    bare = pc.replace_substring(cells.texts, "\N{MINUS SIGN}", "-")
    if (wide := matches(bare, ".*[\uff10-\uff19].*")).any():  # full-width digits
        bare = pc.if_else(wide, pc.utf8_normalize(bare, "NFKC"), bare)
    # Accountants write -5 as (5) or 5-, but only a column with other numbers is read so.
    if matches(bare, r".*[0-9][.,][0-9].*|[0-9]+").any():
        bare = pc.replace_substring_regex(bare, r"^\((.+)\)$|^(.+)-$", r"-\1\2")
    if not pc.any(pc.match_substring_regex(bare, f"[{UNITS}]")).as_py():
        return bare, "", np.ones(len(bare), bool)
    having = {unit: as_mask(pc.match_substring(bare, unit)) for unit in UNITS}
    unit = max(having, key=lambda each: cells.rows(having[each]))
    symbol = f"[{SPACES}]*[{unit}][{SPACES}]*"
    bare = pc.replace_substring_regex(bare, f"^([+-]?){symbol}(.*)$|^(.*?){symbol}$", r"\1\2\3")
    if unit != "%":
        return bare, unit, np.ones(len(bare), bool)
    # 5 beside 5% could mean either, so the rarer of the two is not taken as a number.
    percent = having[unit] & ~as_mask(pc.match_substring_regex(bare, "[eE]"))
    if 2 * cells.rows(percent) > cells.rows(matches(bare, ".*[0-9].*")):
        return bare, unit, percent
    return bare, "", ~having[unit]
