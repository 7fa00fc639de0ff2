"""Prediction by compression: a row belongs with the block that it adds least to."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from occamtree.complexity.blocks import Lines, block_members, block_numbers
from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.lzw import Resumable

Distance = Callable[[np.ndarray, int, np.ndarray], np.ndarray]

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
    size: int
    state: Resumable | None


class Choice(NamedTuple):
    blocks: np.ndarray
    tied: np.ndarray  # whether another block was just as near


class NearestBlock:
    """The training blocks, compressed once.

    A block too long for the compressor's window is halved until each piece fits, and is as near
    as its nearest piece. A tie goes to the larger block, then to the one that starts earlier.
    """

    def __init__(
        self, lines: Lines, leaves: np.ndarray, y: np.ndarray, n_classes: int, compressor: str
    ) -> None:
        self.compressor = compressor
        blocks = block_numbers(leaves)
        self.tallies = np.zeros((blocks.max() + 1, n_classes))
        np.add.at(self.tallies, (blocks, y), 1)
        sizes, members = np.bincount(blocks), block_members(blocks)
        self._pieces = [
            piece
            for block in (-sizes).argsort(kind="stable").tolist()
            for piece in self._cut(lines, block, members[block])
        ]

    def choose(self, lines: Lines, distances: Sequence[str]) -> dict[str, Choice]:
        """The nearest block to each line, by each of the distances."""
        text, starts = lines.with_offsets(np.arange(len(lines)))
        size, longest = compressor_named(self.compressor).size, int(np.diff(starts).max())
        rows = [text[start:end] for start, end in pairwise(starts)]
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
                least[name][nearer], blocks[nearer], tied[nearer] = (
                    distance[nearer],
                    piece.block,
                    False,
                )
        return found

    def _cut(self, lines: Lines, block: int, rows: np.ndarray) -> Iterator[Piece]:
        compressor, text = compressor_named(self.compressor), lines.text(rows)
        size = compressor.size(text)
        if len(rows) > 1 and compressor.load(len(text), size) > _FULLEST:
            for half in np.array_split(rows, 2):
                yield from self._cut(lines, block, half)
        else:
            yield Piece(
                block, text, size, Resumable(text) if self.compressor == "compress" else None
            )
