"""Prediction by compression: a row belongs with the block that it adds least to."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from occamtree.complexity.blocks import blocks_of, class_counts
from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.encodings import Encoder, encoding_named
from occamtree.complexity.lzw import Resumable
from occamtree.data.table import Table

Distance = Callable[[np.ndarray, float, np.ndarray], np.ndarray]

DISTANCES: dict[str, Distance] = {  # of the sizes of block and row together, and of each alone
    "difference": lambda both, block, row: both - block,
    "ratio": lambda both, block, row: both / block,
    "relative": lambda both, block, row: (both - block) / block,
    "ncd": lambda both, block, row: (both - np.minimum(block, row)) / np.maximum(block, row),
}
_FULLEST = 0.9  # of a compressor's window; the rest is for the row


class Piece(NamedTuple):
    block: int
    text: bytes
    size: float
    state: Resumable | None


class Choice(NamedTuple):
    blocks: np.ndarray
    tied: np.ndarray  # whether another block was just as near


class NearestBlock:
    """The training blocks, compressed once.

    A block too long for the compressor's window is halved until each piece fits, and is as near
    as its nearest piece. A tie goes to the larger block, then to the one that starts earlier.
    """

    def __init__(self, training: Table, leaves: np.ndarray, compressor: str, encoding: str) -> None:
        self.attributes = training.schema.attributes
        self.compressor, self.encoding = compressor, encoding
        self.class_counts = class_counts(leaves, training.y, len(training.schema.target.levels))
        encoder = encoding_named(encoding)(training.columns(labelled=True))
        largest_first = sorted(enumerate(blocks_of(leaves)), key=lambda each: -len(each[1]))
        self._pieces = [piece for each in largest_first for piece in self._cut(encoder, *each)]

    def choose(self, cells: np.ndarray, distances: Sequence[str]) -> dict[str, Choice]:
        """The nearest block to each row, by each of the distances."""
        columns = list(zip(self.attributes, cells.T, strict=True))
        rows = encoding_named(self.encoding)(columns).row_texts()
        text, starts = b"".join(rows), np.cumsum([0, *map(len, rows)])
        size, longest = compressor_named(self.compressor).size, max(map(len, rows))
        alone = np.array([size(row) for row in rows] if "ncd" in distances else [])
        least = {name: np.full(len(rows), np.inf) for name in distances}
        found = {
            name: Choice(np.zeros(len(rows), int), np.zeros(len(rows), bool)) for name in least
        }
        for piece in self._pieces:
            if piece.state and piece.state.has_room_for(longest):
                both = piece.state.sizes(text, starts, longest)
            else:
                both = np.array([size(piece.text + row) for row in rows])
            for name, (blocks, tied) in found.items():
                distance = DISTANCES[name](both, piece.size, alone)
                nearer = distance < least[name]
                tied |= (distance == least[name]) & (blocks != piece.block)
                least[name][nearer] = distance[nearer]
                blocks[nearer], tied[nearer] = piece.block, False
        return found

    def _cut(self, encoder: Encoder, block: int, rows: np.ndarray) -> Iterator[Piece]:
        compressor, text = compressor_named(self.compressor), encoder.text([rows])
        size = compressor.size(text)
        if len(rows) > 1 and compressor.load(text, size) > _FULLEST:
            for half in np.array_split(rows, 2):
                yield from self._cut(encoder, block, half)
        else:
            resumable = text and self.compressor == "compress"
            yield Piece(block, text, size, Resumable(text) if resumable else None)
