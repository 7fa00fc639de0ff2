"""The built-in encodings: a line for each row, and an empty line between blocks."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.encode import as_decimals
from occamtree.data.table import Attribute, number_text

_TEXT = pa.large_string()
_ESCAPES = str.maketrans({"\\": r"\\", ",": r"\,", "\n": r"\n", "\r": r"\r"})


class Lines:
    """A row's line is its cells, joined by commas. `numbers` is "exact" or "c45"."""

    def __init__(self, columns: Sequence[tuple[Attribute, np.ndarray]], numbers: str) -> None:
        cells = [_cell_texts(*column, numbers) for column in columns]
        comma, newline, nothing = (pa.scalar(text, _TEXT) for text in (",", "\n", ""))
        cells[-1] = pc.binary_join_element_wise(cells[-1], nothing, newline)
        rows = pc.binary_join_element_wise(*cells, comma)
        self._lines = pa.concat_arrays([rows, pa.array(["\n"], _TEXT)])  # and the empty line

    def text(self, blocks: list[np.ndarray]) -> bytes:
        empty = np.array([len(self._lines) - 1])
        lines = self._lines.take(np.concatenate([x for rows in blocks for x in (empty, rows)][1:]))
        _, offsets, data = lines.buffers()
        return data[: np.frombuffer(offsets, np.int64)[len(lines)]].to_pybytes()

    def row_texts(self) -> list[bytes]:
        return self._lines[:-1].cast(pa.large_binary()).to_pylist()


def _cell_texts(attribute: Attribute, cells: np.ndarray, numbers: str) -> pa.Array:
    if attribute.kind == "number" and numbers == "exact":
        return _shortest_texts((as_decimals(cells) if attribute.precision == 32 else cells) + 0.0)
    values, inverse = np.unique(cells, return_inverse=True)
    if attribute.kind == "number":
        with np.errstate(over="ignore"):
            texts = [f"{value:f}" for value in values.astype(np.float32).tolist()]
    else:
        texts = [attribute.text(value).translate(_ESCAPES) for value in values.tolist()]
    texts = [r"\?" if text == "?" else text for text in texts]
    if len(values) and np.isnan(values[-1]):
        texts[-1] = "?"
    return pa.array(texts, _TEXT).take(inverse)


def _shortest_texts(cells: np.ndarray) -> pa.Array:
    """Arrow agrees with `number_text`, five times as fast, wherever neither needs an exponent."""
    size = np.abs(cells)
    unusual = ((size < 1e-4) & (size > 0)) | (size >= 1e10)
    texts = pa.array([number_text(value) for value in cells[unusual].tolist()], _TEXT)
    usual = pa.array(cells, mask=np.isnan(cells)).cast(_TEXT).fill_null("?")
    return pc.replace_with_mask(usual, pa.array(unusual), texts) if len(texts) else usual
