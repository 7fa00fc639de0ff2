"""The rows of each pending node, as one slice of all the sorted columns.

Pending slices form a stack and lie in the same order in memory. The top one may therefore grow to
the right, which it does when a row that lacks the tested attribute goes down both sides. A test
with many branches is carried out by halving the range of its children again and again.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import Record, inline
from occamtree.jit.intrinsics import AHEAD, prefetch
from occamtree.trees.branches import EVERY_BRANCH, branch_of_known, branch_of_missing
from occamtree.trees.grow.bins import MOST_BINS, Bins
from occamtree.trees.grow.columns import Columns
from occamtree.trees.presort import MISSING, rank_of, row_of, unranked_entries
from occamtree.trees.tree import Tree, clear, copy

TASK = np.dtype(
    [
        ("start", "i8"),  # the slice
        ("end", "i8"),
        ("node", "i8"),  # the first of `count` sibling nodes that still share the slice
        ("count", "i8"),
        ("parent", "i8"),
        ("cut", "i8"),  # the parent's threshold, as a rank
        ("depth", "i8"),
    ]
)
_LOW, _HIGH, _BOTH = 1, 2, 3  # the halves that a row goes to, as bits


class Slices(NamedTuple):
    entries: np.ndarray  # by sorted attribute; in order within each slice
    rows: np.ndarray  # the same entries once more, in file order and without rank
    weights: np.ndarray  # beside `rows`
    tasks: np.ndarray  # the stack
    limit: int  # the end of this stack's part of the arrays; other threads own the rest
    bins: Bins  # of the other attributes
    places: np.ndarray  # see `Columns`
    sides: np.ndarray  # by row; the fields from here on are scratch
    sides_by_code: np.ndarray  # of a binned attribute; 0 until a row has that code
    moves: np.ndarray  # two bits a row, so that they fit in the cache: it stays, and it moves
    spare: np.ndarray
    spare_weights: np.ndarray


@dataclass
class Stack:
    """Slices, and how many are pending. Kernels cannot allocate, so this enlarges the arrays."""

    slices: Slices
    height: int = 1

    @classmethod
    def of(cls, table: Table, weights: np.ndarray, columns: Columns) -> "Stack":
        """One slice at the root, with the rows of positive weight, which `columns` must hold."""
        kept, room = weights > 0, columns.entries.shape[1]
        rows, weights = unranked_entries(table)[kept], weights[kept]
        tasks = np.zeros(64, TASK)
        tasks[0] = (0, len(rows), 0, 1, 0, 0, 0)
        arrays = columns.entries, _widened(rows, room), _widened(weights, room)
        return cls(
            Slices(*arrays, tasks, room, columns.bins, columns.places, **_scratch(len(table)))
        )

    def make_room(self) -> None:
        """Called when `halve` could not go on."""
        slices, tasks = self.slices, self.slices.tasks
        if self.height == len(tasks):
            self.slices = slices._replace(tasks=_widened(tasks, 2 * len(tasks)))
            return
        start, end = int(tasks["start"][0]), int(tasks["end"][self.height - 1])
        room = 2 * (end - start)
        tasks["start"] -= start
        tasks["end"] -= start
        entries, rows, weights = (_widened(array[..., start:end], room) for array in slices[:3])
        self.slices = slices._replace(entries=entries, rows=rows, weights=weights, limit=room)

    def split_off_bottom(self) -> "Stack":
        """Hand the lowest slice to a stack of its own, for another thread."""
        tasks = self.slices.tasks
        scratch = _scratch(len(self.slices.sides))
        own = self.slices._replace(tasks=tasks.copy(), limit=int(tasks["end"][0]), **scratch)
        tasks[:-1] = tasks[1:]
        self.height -= 1
        return replace(self, slices=own, height=1)


def _scratch(n_rows: int) -> dict[str, Any]:
    return {
        "sides": np.empty(n_rows, np.uint8),
        "sides_by_code": np.empty(MOST_BINS, np.uint8),
        "moves": np.empty(n_rows // 32 + 1, np.int64),
        "spare": np.empty(n_rows + 1, np.int64),
        "spare_weights": np.empty(n_rows + 1),
    }


def _widened(array: np.ndarray, room: int) -> np.ndarray:
    wider = np.empty((*array.shape[:-1], room), array.dtype)
    wider[..., : array.shape[-1]] = array
    return wider


@inline
def is_constant(column: np.ndarray) -> bool:
    """A constant column is not partitioned, so its entries' rows must not be read."""
    return rank_of(column[0]) == rank_of(column[len(column) - 1])


@inline
def descend(task: Record, node: Record, cut: int) -> None:
    """Pass a node's slice on to its children."""
    task.parent, task.node, task.count, task.cut = task.node, node.child, node.arity, cut
    task.depth += 1


@inline
def halve(tree: Tree, slices: Slices, height: int, with_columns: bool) -> int:
    """Divide the top slice between two halves of its nodes. Leaves do not need the columns.

    Returns the new height of the stack, or 0 with nothing changed if there is no room.
    """
    task = slices.tasks[height - 1]
    test, start, end = tree.nodes[task.parent], task.start, task.end
    first, n_low, n_high = task.node, task.count // 2, task.count - task.count // 2
    high_rows, missing = _choose_sides(test, tree.subsets, slices, task, first + n_low - test.child)
    if end + missing > slices.limit or height == len(slices.tasks):
        return 0
    known = end - start - missing
    # The smaller half goes on top: less is copied, and the stack stays low.
    high_stays = 2 * high_rows > known
    task.node, task.count = (first + n_low, n_high) if high_stays else (first, n_low)
    moved = min(high_rows, known - high_rows)
    if moved == 0:
        return height
    _divide(slices, start, end, missing, int(high_stays), with_columns)
    task.end = end - moved
    top = slices.tasks[height]
    top.start, top.end = task.end, end + missing
    top.parent, top.cut, top.depth = task.parent, task.cut, task.depth
    top.node, top.count = (first, n_low) if high_stays else (first + n_low, n_high)
    return height + 1


@inline
def _choose_sides(
    test: Record, subsets: np.ndarray, slices: Slices, task: Record, first_high: int
) -> tuple[int, int]:
    """Fill in `sides`. Returns how many rows go to the high half alone, and how many to both."""
    place, bins, cut = slices.places[test.attribute], slices.bins, float(task.cut)
    missing_branch = branch_of_missing(test)
    if_missing = _BOTH if missing_branch == EVERY_BRANCH else _LOW + (missing_branch >= first_high)
    entries, by_code, by_bin = slices.rows, slices.sides_by_code, bins.entries
    if place >= 0:
        entries = slices.entries[place]
    else:
        by_bin = bins.entries[bins.starts[~place] : bins.starts[~place + 1]]
        clear(by_code[: len(by_bin)])
    high_rows = missing = 0
    entries = entries[task.start : task.end]
    for i in range(len(entries)):
        entry = entries[i]
        row, code, side = row_of(entry), np.uint16(0), np.uint8(0)
        if place < 0:
            ahead = row_of(entries[np.uint64(min(i + AHEAD, len(entries) - 1))])
            prefetch(bins.codes, ahead * len(bins.attributes) + ~place)
            code = bins.codes[row, np.uint64(~place)]
            side = by_code[code]
        if side == 0:
            rank, side = rank_of(entry if place >= 0 else by_bin[code]), np.uint8(if_missing)
            if rank != MISSING:
                side = np.uint8(
                    _LOW + (branch_of_known(test, subsets, float(rank), cut) >= first_high)
                )
            by_code[code] = side
        slices.sides[row] = side
        high_rows, missing = high_rows + (side == _HIGH), missing + (side == _BOTH)
    return high_rows, missing


@inline
def _divide(
    slices: Slices, start: int, end: int, missing: int, stay_bit: int, with_columns: bool
) -> None:
    size, rows = end - start, slices.rows[start : end + missing]
    n_columns = len(slices.entries) * with_columns
    for entry in rows[: size * (n_columns > 0)]:
        row, side = row_of(entry), slices.sides[row_of(entry)]
        move, shift = (side >> stay_bit & 1) | (side << stay_bit & 2), 2 * row & 63
        slices.moves[row >> 5] = slices.moves[row >> 5] & ~(3 << shift) | move << shift
    _divide_rows(rows, slices.weights[start : end + missing], size, slices, stay_bit)
    for place in range(n_columns):
        column = slices.entries[place, start : end + missing]
        if is_constant(column[:size]):
            for i in range(size, len(column)):
                column[i] = column[0]
        else:
            _partition(column, size, slices.moves, slices.spare)


@inline
def _partition(column: np.ndarray, size: int, moves: np.ndarray, spare: np.ndarray) -> None:
    """Stable and free of branches: write each entry to both sides, and step where it belongs."""
    stayed = moved = np.uint64(0)
    for i in range(size):
        entry = column[i]
        move = moves[row_of(entry) >> 5] >> (2 * entry & 63)
        column[stayed] = entry
        spare[moved] = entry
        stayed += np.uint64(move & 1)
        moved += np.uint64(move >> 1 & 1)
    copy(spare, column[stayed:])


@inline
def _divide_rows(
    rows: np.ndarray, weights: np.ndarray, size: int, slices: Slices, stay_bit: int
) -> None:
    """A row that goes to both halves is shared in proportion to their known weights."""
    staying = moving = 0.5
    if len(rows) > size:
        staying = moving = 0.0
        for i in range(size):
            side = slices.sides[row_of(rows[i])]
            staying += weights[i] * (side == 1 << stay_bit)
            moving += weights[i] * (side == 2 >> stay_bit)
        staying, moving = staying / (staying + moving), moving / (staying + moving)
    stayed = moved = np.uint64(0)
    for i in range(size):
        entry, weight = rows[i], weights[i]
        side = slices.sides[row_of(entry)]
        rows[stayed] = slices.spare[moved] = entry
        weights[stayed] = weight * (staying if side == _BOTH else 1.0)
        slices.spare_weights[moved] = weight * (moving if side == _BOTH else 1.0)
        stayed += np.uint64((side >> stay_bit) & 1)
        moved += np.uint64((side >> (1 - stay_bit)) & 1)
    copy(slices.spare, rows[stayed:])
    copy(slices.spare_weights, weights[stayed:])
