"""Dividing one slice of the rows and of the sorted columns in two, keeping their order.

Each row has a *side*: the LOW half of a test's branches, the HIGH half, or BOTH. The rows of one
half *stay* at the start of the slice, and those of the other *move* behind them. A row on both
sides does both, so the slice grows by one entry for each such row.

The processor cannot guess a row's side, so the loops here do not branch on it. They write each
entry to both destinations, and advance only in those where it belongs.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline
from occamtree.trees.grow.bins import MOST_BINS
from occamtree.trees.presort import row_of
from occamtree.trees.tree import copy

LOW_BIT, HIGH_BIT = range(2)
LOW = 1 << LOW_BIT
HIGH = 1 << HIGH_BIT
BOTH = LOW | HIGH

_FATES_PER_WORD = 32


class DivisionScratch(NamedTuple):
    sides: np.ndarray  # by row
    sides_by_code: np.ndarray  # of a binned attribute; 0 until a row has that code
    fates: np.ndarray  # two bits a row, so that they fit in the cache: it stays, and it moves
    moved_entries: np.ndarray
    moved_weights: np.ndarray


def new_division_scratch(n_rows: int) -> DivisionScratch:
    return DivisionScratch(
        sides=np.empty(n_rows, np.uint8),
        sides_by_code=np.empty(MOST_BINS, np.uint8),
        fates=np.empty(n_rows // _FATES_PER_WORD + 1, np.int64),
        moved_entries=np.empty(n_rows + 1, np.int64),
        moved_weights=np.empty(n_rows + 1),
    )


@inline
def divide_rows(
    rows: np.ndarray, weights: np.ndarray, n_rows: int, stay_bit: int, scratch: DivisionScratch
) -> None:
    """Divide the first `n_rows` rows and their weights by `scratch.sides`.

    `stay_bit` is the bit of the half that stays. Both arrays have one further place for each row on
    both sides, whose weight is shared in proportion to the weights of the rows on one side only.
    """
    move_bit = 1 - stay_bit
    staying_share = moving_share = 0.5
    if len(rows) > n_rows:
        staying_weight = moving_weight = 0.0
        for i in range(n_rows):
            side = scratch.sides[row_of(rows[i])]
            staying_weight += weights[i] * (side == 1 << stay_bit)  # no branch on the side
            moving_weight += weights[i] * (side == 1 << move_bit)  # likewise
        staying_share = staying_weight / (staying_weight + moving_weight)
        moving_share = moving_weight / (staying_weight + moving_weight)

    n_stayed = n_moved = np.uint64(0)
    for i in range(n_rows):
        entry = rows[i]
        weight = weights[i]
        side = scratch.sides[row_of(entry)]
        rows[n_stayed] = entry
        weights[n_stayed] = weight * (staying_share if side == BOTH else 1.0)
        scratch.moved_entries[n_moved] = entry
        scratch.moved_weights[n_moved] = weight * (moving_share if side == BOTH else 1.0)
        n_stayed += np.uint64((side >> stay_bit) & 1)
        n_moved += np.uint64((side >> move_bit) & 1)
    copy(scratch.moved_entries, rows[n_stayed:])
    copy(scratch.moved_weights, weights[n_stayed:])


@inline
def pack_fates(rows: np.ndarray, stay_bit: int, scratch: DivisionScratch) -> None:
    """Turn the `sides` of these rows into `fates`, which `divide_column` reads."""
    for entry in rows:
        row = row_of(entry)
        side = scratch.sides[row]
        stays = (side >> stay_bit) & 1
        moves = (side >> (1 - stay_bit)) & 1
        word = row // _FATES_PER_WORD
        shift = 2 * (row % _FATES_PER_WORD)
        other_fates = scratch.fates[word] & ~(0b11 << shift)
        scratch.fates[word] = other_fates | ((stays | (moves << 1)) << shift)


@inline
def divide_column(column: np.ndarray, n_rows: int, scratch: DivisionScratch) -> None:
    """Divide the first `n_rows` entries of a sorted column by `scratch.fates`.

    The column has one further place for each row on both sides.
    """
    fates = scratch.fates
    moved_entries = scratch.moved_entries
    n_stayed = n_moved = np.uint64(0)
    for i in range(n_rows):
        entry = column[i]
        row = row_of(entry)
        fate = fates[row // _FATES_PER_WORD] >> (2 * (row % _FATES_PER_WORD))
        column[n_stayed] = entry
        moved_entries[n_moved] = entry
        n_stayed += np.uint64(fate & 1)
        n_moved += np.uint64((fate >> 1) & 1)
    copy(moved_entries, column[n_stayed:])
