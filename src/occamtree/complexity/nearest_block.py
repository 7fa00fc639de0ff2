"""Prediction by compression: a row belongs with the block that it adds least to."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from occamtree.complexity.blocks import block_numbers, blocks_of, class_counts
from occamtree.complexity.compressors import TABLE, compressor_named
from occamtree.complexity.encodings import Encoder, encoding_named
from occamtree.complexity.lzw import Resumable
from occamtree.complexity.table_code import TableCode
from occamtree.data.table import Table

Distance = Callable[[np.ndarray, float, np.ndarray], np.ndarray]
Joined = Iterator[tuple[int, float, np.ndarray]]  # a block, its size, and its size with each row

DISTANCES: dict[str, Distance] = {  # of the sizes of block and row together, and of each alone
    "difference": lambda both, block, row: both - block,
    "ratio": lambda both, block, row: both / block,
    "relative": lambda both, block, row: (both - block) / block,
    "ncd": lambda both, block, row: (both - np.minimum(block, row)) / np.maximum(block, row),
}
_PAIRS_AT_ONCE = 50_000  # of a block and a row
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
    """The training blocks, compressed once. A tie goes to the larger, then to the earlier."""

    def __init__(self, training: Table, leaves: np.ndarray, compressor: str, encoding: str) -> None:
        self.class_counts = class_counts(leaves, training.y, len(training.schema.target.levels))
        order = (-self.class_counts.sum(axis=1)).argsort(kind="stable")
        self._blocks = (
            _CellBlocks(training, leaves, order)
            if compressor == TABLE
            else _TextBlocks(training, leaves, order, compressor, encoding)
        )

    def choose(self, cells: np.ndarray, distances: Sequence[str]) -> dict[str, Choice]:
        """The nearest block to each row, by each of the distances."""
        alone = self._blocks.alone(cells) if "ncd" in distances else np.empty(0)
        least = {name: np.full(len(cells), np.inf) for name in distances}
        found = {
            name: Choice(np.zeros(len(cells), int), np.zeros(len(cells), bool)) for name in least
        }
        for block, size, both in self._blocks.joined(cells):
            for name, (blocks, tied) in found.items():
                distance = DISTANCES[name](both, size, alone)
                nearer = distance < least[name]
                tied |= (distance == least[name]) & (blocks != block)
                least[name][nearer] = distance[nearer]
                blocks[nearer], tied[nearer] = block, False
        return found


class _CellBlocks:
    """Blocks under the compressor `table`."""

    def __init__(self, training: Table, leaves: np.ndarray, order: np.ndarray) -> None:
        self._code = TableCode(training.columns(labelled=True), block_numbers(leaves))
        self._order, self._sizes = order, self._code.block_sizes()

    def alone(self, cells: np.ndarray) -> np.ndarray:
        return self._code.added(cells, np.array([len(self._order)]))[0]

    def joined(self, cells: np.ndarray) -> Joined:
        step = max(1, _PAIRS_AT_ONCE // len(cells))
        for blocks in np.split(self._order, range(step, len(self._order), step)):
            sizes = self._sizes[blocks]
            both = sizes[:, None] + self._code.added(cells, blocks)
            yield from zip(blocks, sizes, both, strict=True)


class _TextBlocks:
    """Blocks under a compressor of text.

    One that is too long for the window is halved until each piece fits, and is as near as its
    nearest piece.
    """

    def __init__(
        self, training: Table, leaves: np.ndarray, order: np.ndarray, compressor: str, encoding: str
    ) -> None:
        self.attributes = training.schema.attributes
        self.compressor, self.encoding = compressor, encoding
        encoder, rows = encoding_named(encoding)(training.columns(labelled=True)), blocks_of(leaves)
        self._pieces = [each for block in order for each in self._cut(encoder, block, rows[block])]

    def alone(self, cells: np.ndarray) -> np.ndarray:
        return np.array(list(map(compressor_named(self.compressor).size, self._texts(cells))))

    def joined(self, cells: np.ndarray) -> Joined:
        rows, size = self._texts(cells), compressor_named(self.compressor).size
        text, starts, longest = b"".join(rows), np.cumsum([0, *map(len, rows)]), max(map(len, rows))
        for piece in self._pieces:
            if piece.state and piece.state.has_room_for(longest):
                yield piece.block, piece.size, piece.state.sizes(text, starts, longest)
            else:
                yield piece.block, piece.size, np.array([size(piece.text + row) for row in rows])

    def _texts(self, cells: np.ndarray) -> list[bytes]:
        columns = list(zip(self.attributes, cells.T, strict=True))
        return encoding_named(self.encoding)(columns).row_texts()

    def _cut(self, encoder: Encoder, block: int, rows: np.ndarray) -> Iterator[Piece]:
        compressor, text = compressor_named(self.compressor), encoder.text([rows])
        size = compressor.size(text)
        if len(rows) > 1 and compressor.load(text, size) > _FULLEST:
            for half in np.array_split(rows, 2):
                yield from self._cut(encoder, block, half)
        else:
            resumable = text and self.compressor == "compress"
            yield Piece(block, text, size, Resumable(text) if resumable else None)
