"""Prediction by compression: a row belongs with the block that it adds least to.

Each training block is compressed alone, and then with the new row added, without its label. A
*distance* is a formula of three sizes: that of both together, of the block, and of the row. The
nearest block wins. A tie goes to the larger block, and then to the earlier one.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from occamtree.complexity.blocks import block_numbers, blocks_of, class_counts
from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.encodings import Encoder, encoding_named
from occamtree.complexity.lzw import Resumable
from occamtree.complexity.table_code import TableCode
from occamtree.data.table import Table

_PAIRS_AT_ONCE = 50_000  # of a block and a row; bounds the memory
_FULLEST_WINDOW = 0.9  # the share that a block may take; the rest is for the row


class Distance(NamedTuple):
    formula: Callable[[np.ndarray, float, np.ndarray], np.ndarray]
    needs_row_sizes: bool = False


def _normalised_distance(both: np.ndarray, block: float, row: np.ndarray) -> np.ndarray:
    return (both - np.minimum(block, row)) / np.maximum(block, row)


DISTANCES = {
    "difference": Distance(lambda both, block, row: both - block),
    "ratio": Distance(lambda both, block, row: both / block),
    "relative": Distance(lambda both, block, row: (both - block) / block),
    "ncd": Distance(_normalised_distance, needs_row_sizes=True),
}


class Choice(NamedTuple):
    """The outcome for each new row."""

    blocks: np.ndarray  # the nearest block
    tied: np.ndarray  # whether another block was just as near


class _BlockSizes(NamedTuple):
    """The compressed sizes of a block, or of a piece of one."""

    block: int
    alone: float
    with_rows: np.ndarray  # with each new row in turn


class NearestBlock:
    """The training blocks, compressed once, and ready to be compared with new rows."""

    def __init__(self, training: Table, leaves: np.ndarray, compressor: str, encoding: str) -> None:
        n_classes = len(training.schema.target.levels)
        self.class_counts = class_counts(leaves, training.y, n_classes)

        # Of equally near blocks, the one that is tried first wins.
        block_rows = self.class_counts.sum(axis=1)
        largest_first = np.argsort(-block_rows, kind="stable")
        self._blocks: _CellBlocks | _TextBlocks
        if compressor_named(compressor).reads_cells:
            self._blocks = _CellBlocks(training, leaves, order=largest_first)
        else:
            self._blocks = _TextBlocks(
                training, leaves, order=largest_first, compressor=compressor, encoding=encoding
            )

    def choose(self, cells: np.ndarray, distances: Sequence[str]) -> dict[str, Choice]:
        """Return the nearest block to each row, by each of the named distances."""
        if any(DISTANCES[name].needs_row_sizes for name in distances):
            row_sizes = self._blocks.row_sizes(cells)
        else:
            row_sizes = np.empty(0)

        nearest = {name: _NearestSoFar(len(cells)) for name in distances}
        for sizes in self._blocks.sizes_with(cells):
            for name, so_far in nearest.items():
                distance = DISTANCES[name].formula(sizes.with_rows, sizes.alone, row_sizes)
                so_far.consider(sizes.block, distance)
        return {name: Choice(so_far.blocks, so_far.tied) for name, so_far in nearest.items()}


class _NearestSoFar:
    """For each row, the nearest of the blocks that have been considered."""

    def __init__(self, n_rows: int) -> None:
        self.distances = np.full(n_rows, np.inf)
        self.blocks = np.zeros(n_rows, int)
        self.tied = np.zeros(n_rows, bool)

    def consider(self, block: int, distances: np.ndarray) -> None:
        """Give a block the rows that it is nearer to, and note those for which it ties."""
        is_other_block = self.blocks != block  # two pieces of one block make no tie
        self.tied |= (distances == self.distances) & is_other_block

        is_nearer = distances < self.distances
        self.distances[is_nearer] = distances[is_nearer]
        self.blocks[is_nearer] = block
        self.tied[is_nearer] = False


class _CellBlocks:
    """Blocks under the compressor `table`, which reads their cells."""

    def __init__(self, training: Table, leaves: np.ndarray, order: np.ndarray) -> None:
        self._code = TableCode(training.columns(labelled=True), block_numbers(leaves))
        self._sizes = self._code.block_sizes()
        self._order = order

    def row_sizes(self, cells: np.ndarray) -> np.ndarray:
        """Return the size of each row alone, which is what it adds to an empty block."""
        empty_block = len(self._order)
        return self._code.added(cells, blocks=np.array([empty_block]))[0]

    def sizes_with(self, cells: np.ndarray) -> Iterator[_BlockSizes]:
        """Yield the sizes of each block in order, alone and with each row."""
        blocks_at_once = max(1, _PAIRS_AT_ONCE // len(cells))
        for start in range(0, len(self._order), blocks_at_once):
            blocks = self._order[start : start + blocks_at_once]
            for block, added in zip(blocks, self._code.added(cells, blocks), strict=True):
                size = self._sizes[block]
                yield _BlockSizes(block, alone=size, with_rows=size + added)


class _Piece(NamedTuple):
    """All or part of a block's text, short enough for the compressor's window."""

    block: int
    text: bytes
    size: float
    resumable: Resumable | None  # the compressor's state after the text, if that can be kept


class _TextBlocks:
    """Blocks under a compressor of text.

    One that is too long for the window is halved until each piece fits, and is as near as its
    nearest piece.
    """

    def __init__(
        self, training: Table, leaves: np.ndarray, order: np.ndarray, compressor: str, encoding: str
    ) -> None:
        self._attributes = training.schema.attributes
        # Names are kept, since a fitted estimator must be picklable and the records are not.
        self._compressor_name = compressor
        self._encoding_name = encoding

        encoder = encoding_named(encoding)(training.columns(labelled=True))
        rows_of_block = blocks_of(leaves)
        self._pieces: list[_Piece] = []
        for block in order:
            self._pieces += self._pieces_of(block, rows_of_block[block], encoder)

    def row_sizes(self, cells: np.ndarray) -> np.ndarray:
        """Return the size of each row alone."""
        compressor = compressor_named(self._compressor_name)
        return np.array([compressor.size(row) for row in self._row_texts(cells)])

    def sizes_with(self, cells: np.ndarray) -> Iterator[_BlockSizes]:
        """Yield the sizes of each piece in order, alone and with each row."""
        compressor = compressor_named(self._compressor_name)
        rows = self._row_texts(cells)
        lengths = [len(row) for row in rows]
        joined_rows = b"".join(rows)
        starts = np.cumsum([0, *lengths])
        longest = max(lengths)
        for piece in self._pieces:
            if piece.resumable and piece.resumable.has_room_for(longest):
                with_rows = piece.resumable.sizes(joined_rows, starts, longest)
            else:
                with_rows = np.array([compressor.size(piece.text + row) for row in rows])
            yield _BlockSizes(piece.block, alone=piece.size, with_rows=with_rows)

    def _row_texts(self, cells: np.ndarray) -> list[bytes]:
        columns = list(zip(self._attributes, cells.T, strict=True))
        encoder = encoding_named(self._encoding_name)(columns)
        return encoder.row_texts()

    def _pieces_of(self, block: int, rows: np.ndarray, encoder: Encoder) -> Iterator[_Piece]:
        """Yield these rows of a block as one piece if they fit, or else each half's pieces."""
        compressor = compressor_named(self._compressor_name)
        text = encoder.text([rows])
        size = compressor.size(text)
        is_too_long = compressor.load(text, size) > _FULLEST_WINDOW
        if is_too_long and len(rows) > 1:
            for half in np.array_split(rows, 2):
                yield from self._pieces_of(block, half, encoder)
            return
        can_resume = compressor.is_lzw and len(text) > 0  # a user's encoding may write nothing
        resumable = Resumable(text) if can_resume else None
        yield _Piece(block=block, text=text, size=size, resumable=resumable)
