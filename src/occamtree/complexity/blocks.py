"""The blocks of rows that a tree forms, and their text."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.table import Attribute, Table, number_text

ENCODINGS = ("exact", "c45")
_TEXT = pa.large_string()
_ESCAPES = str.maketrans({"\\": r"\\", ",": r"\,", "\n": r"\n", "\r": r"\r"})


def block_numbers(leaves: np.ndarray) -> np.ndarray:
    """Number the blocks by their first rows, so that equal partitions get equal numbers."""
    _, first_rows, inverse = np.unique(leaves, return_index=True, return_inverse=True)
    return first_rows.argsort().argsort()[inverse]


def block_members(numbers: np.ndarray) -> list[np.ndarray]:
    """The rows of each numbered block, in file order."""
    return np.split(numbers.argsort(kind="stable"), np.bincount(numbers).cumsum()[:-1])


class Lines:
    """Each row as a line of text: its cells, joined by commas."""

    def __init__(
        self, attributes: Sequence[Attribute], columns: Sequence[np.ndarray], encoding: str
    ) -> None:
        cells = [_cell_texts(*each, encoding) for each in zip(attributes, columns, strict=True)]
        comma, newline, nothing = (pa.scalar(text, _TEXT) for text in (",", "\n", ""))
        cells[-1] = pc.binary_join_element_wise(cells[-1], nothing, newline)
        rows = pc.binary_join_element_wise(*cells, comma)
        self._lines = pa.concat_arrays([rows, pa.array(["\n"], _TEXT)])  # the last parts blocks

    @classmethod
    def of(cls, table: Table, encoding: str, labelled: bool = True) -> "Lines":
        attributes = [*table.schema.attributes, *[table.schema.target] * labelled]
        return cls(attributes, [*table.X.T, *[table.y.astype(float)] * labelled], encoding)

    def __len__(self) -> int:
        return len(self._lines) - 1

    def text(self, rows: np.ndarray) -> bytes:
        return self.with_offsets(rows)[0]

    def with_offsets(self, rows: np.ndarray) -> tuple[bytes, np.ndarray]:
        """The rows' lines end to end, and where each starts, with the end as the last."""
        _, offsets, data = self._lines.take(rows).buffers()
        starts = np.frombuffer(offsets, np.int64, len(rows) + 1)
        return data[: starts[-1]].to_pybytes(), starts

    def blocks_text(self, rows: np.ndarray, leaves: np.ndarray) -> bytes:
        """The rows grouped by leaf, with an empty line between blocks."""
        blocks = block_numbers(leaves)
        order = blocks.argsort(kind="stable")
        lines = np.full(len(rows) + blocks.max(), len(self))
        lines[np.arange(len(rows)) + blocks[order]] = rows[order]
        return self.text(lines)


def _cell_texts(attribute: Attribute, cells: np.ndarray, encoding: str) -> pa.Array:
    if attribute.kind == "number" and encoding == "exact":
        return _shortest_texts(cells + 0.0)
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
