"""The built-in encodings: a line for each row, and an empty line between blocks.

A row's line is its cells, joined by commas. A missing value is `?`, and a backslash escapes
whatever in a level could be taken for those marks. A number is written in one of two ways:

    exact   the shortest text that reads back as the same number     2.7
    c45     in single precision with six decimals, as C4.5 does      2.700000

The texts are Arrow arrays, so that lines are joined and reordered without a loop in Python.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.encode import as_decimals
from occamtree.data.table import Attribute, number_text

_TEXT = pa.large_string()
_MISSING = "?"
_ESCAPES = str.maketrans({"\\": r"\\", ",": r"\,", "\n": r"\n", "\r": r"\r"})
# Between these magnitudes, neither Arrow nor Python writes a number with an exponent.
_SMALLEST_PLAIN = 1e-4
_LARGEST_PLAIN = 1e10


class Lines:
    """The line of each row of a table, from which the text of any blocks is put together."""

    def __init__(
        self, columns: Sequence[tuple[Attribute, np.ndarray]], exact_numbers: bool
    ) -> None:
        texts = [_column_texts(attribute, cells, exact_numbers) for attribute, cells in columns]
        texts[-1] = _join([texts[-1], pa.scalar("\n", _TEXT)], separator="")
        row_lines = _join(texts, separator=",")
        self._n_rows = len(row_lines)
        self._lines = pa.concat_arrays([row_lines, pa.array(["\n"], _TEXT)])  # and an empty line

    def text(self, blocks: list[np.ndarray]) -> bytes:
        """Return the text of the blocks, each of which is an array of row numbers."""
        empty_line = np.array([self._n_rows])
        line_numbers = []
        for rows in blocks:
            line_numbers += [rows, empty_line]
        between_blocks_only = line_numbers[:-1]
        return _concatenated(self._lines.take(np.concatenate(between_blocks_only)))

    def row_texts(self) -> list[bytes]:
        """Return each row's line."""
        return self._lines[: self._n_rows].cast(pa.large_binary()).to_pylist()


def _join(columns: list[pa.Array], separator: str) -> pa.Array:
    """Join the texts of the columns, row by row."""
    return pc.binary_join_element_wise(*columns, pa.scalar(separator, _TEXT))


def _concatenated(texts: pa.Array) -> bytes:
    """Return the texts of a new array end to end, which is how Arrow stores them already."""
    _, offsets, data = texts.buffers()
    end = np.frombuffer(offsets, np.int64)[len(texts)]
    return data[:end].to_pybytes()


def _column_texts(attribute: Attribute, cells: np.ndarray, exact_numbers: bool) -> pa.Array:
    """Return the text of each cell of a column."""
    is_number = attribute.kind == "number"
    if is_number and exact_numbers:
        return _exact_texts(as_decimals(cells) if attribute.precision == 32 else cells)

    # Python is slow, so it writes each distinct value only once.
    values, value_of_row = np.unique(cells, return_inverse=True)
    if is_number:
        texts = _c45_texts(values)
    else:
        texts = [_escaped(attribute.text(value)) for value in values.tolist()]
    has_missing = len(values) > 0 and np.isnan(values[-1])  # NaN sorts last
    if has_missing:
        texts[-1] = _MISSING
    return pa.array(texts, _TEXT).take(value_of_row)


def _escaped(text: str) -> str:
    if text == _MISSING:
        return "\\" + _MISSING
    return text.translate(_ESCAPES)


def _c45_texts(numbers: np.ndarray) -> list[str]:
    with np.errstate(over="ignore"):
        singles = numbers.astype(np.float32)
    return [f"{single:f}" for single in singles.tolist()]


def _exact_texts(numbers: np.ndarray) -> pa.Array:
    """Return the `number_text` of each number.

    Arrow writes the same five times as fast, except for exponents, which are left to Python.
    """
    numbers = numbers + 0.0  # turns -0.0 into 0.0
    texts = pa.array(numbers, mask=np.isnan(numbers)).cast(_TEXT).fill_null(_MISSING)

    magnitudes = np.abs(numbers)
    is_tiny = (magnitudes > 0) & (magnitudes < _SMALLEST_PLAIN)
    may_have_exponent = is_tiny | (magnitudes >= _LARGEST_PLAIN)
    if not may_have_exponent.any():
        return texts
    corrected = [number_text(number) for number in numbers[may_have_exponent].tolist()]
    return pc.replace_with_mask(texts, pa.array(may_have_exponent), pa.array(corrected, _TEXT))
