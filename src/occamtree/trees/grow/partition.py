"""The rows of each pending node, as one slice of all the sorted columns.

Pending slices form a stack and lie in the same order in memory. The top one may therefore grow to
the right, which it does when a row that lacks the tested attribute goes down both sides. A test
with many branches is carried out by halving the range of its children again and again.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import Record, inline, routine, step
from occamtree.trees.presort import (
    MISSING,
    Mapper,
    Ranking,
    count_below,
    presort,
    rank_of,
    row_of,
    unranked_entries,
)
from occamtree.trees.tree import SHARED, Tree, branch_of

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
    entries: np.ndarray  # by attribute; sorted within each slice
    rows: np.ndarray  # the same entries once more, in file order and without rank
    weights: np.ndarray  # beside `rows`
    tasks: np.ndarray  # the stack
    limit: int  # the end of this stack's part of the arrays; other threads own the rest
    sides: np.ndarray  # scratch, by row
    spare: np.ndarray  # scratch
    spare_weights: np.ndarray  # scratch


@dataclass
class Stack:
    """Slices, and how many are pending. Kernels cannot allocate, so this enlarges the arrays."""

    slices: Slices
    height: int = 1

    @classmethod
    def of(
        cls, table: Table, weights: np.ndarray, shares: bool = True, each: Mapper = map
    ) -> tuple["Stack", Ranking]:
        """One slice that holds all rows at the root, with room for those that it `shares`."""
        n_rows, missing = len(table), np.isnan(table.X[: None if shares else 0])
        room = n_rows + (min(3 * int(missing.sum(0).max()), n_rows) if missing.any() else 0)
        del missing
        entries, ranking = presort(table, room, each)
        tasks = np.zeros(64, TASK)
        tasks[0] = (0, n_rows, 0, 1, 0, 0, 0)
        rows, weights = _widened(unranked_entries(table), room), _widened(weights, room)
        return cls(Slices(entries, rows, weights, tasks, room, *_scratch(n_rows))), ranking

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
        own = Slices(
            *self.slices[:3], tasks.copy(), int(tasks["end"][0]), *_scratch(len(self.slices.sides))
        )
        tasks[:-1] = tasks[1:]
        self.height -= 1
        return replace(self, slices=own, height=1)


def _scratch(n_rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.empty(n_rows, np.uint8), np.empty(n_rows + 1, np.int64), np.empty(n_rows + 1)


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


@routine
def halve(tree: Tree, slices: Slices, height: int) -> int:
    """Divide the top slice between two halves of its nodes.

    Returns the new height of the stack, or 0 with nothing changed if there is no room.
    """
    task = slices.tasks[height - 1]
    test, start, end = tree.nodes[task.parent], task.start, task.end
    column = slices.entries[test.attribute, start:end]
    known = count_below(column, MISSING)
    missing = len(column) - known if test.on_missing == SHARED else 0
    if end + missing > slices.limit or height == len(slices.tasks):
        return 0
    first, n_low, n_high = task.node, task.count // 2, task.count - task.count // 2
    high_rows, sides = 0, slices.sides
    for i in range(known):
        branch = branch_of(test, tree.subsets, float(rank_of(column[i])), float(task.cut))
        is_high = test.child + branch >= first + n_low
        sides[row_of(column[i])] = _LOW + is_high
        high_rows += is_high
    is_high = test.child + test.missing >= first + n_low
    for entry in column[known:]:
        sides[row_of(entry)] = _BOTH if missing else _LOW + is_high
    if not missing:  # they take one branch, as known values do
        high_rows, known = high_rows + is_high * (len(column) - known), len(column)
    # The smaller half goes on top: less is copied, and the stack stays low.
    high_stays = 2 * high_rows > known
    task.node, task.count = (first + n_low, n_high) if high_stays else (first, n_low)
    moved = min(high_rows, known - high_rows)
    if moved == 0:
        return height
    _divide(slices, start, end, missing, int(high_stays))
    task.end = end - moved
    top = slices.tasks[height]
    top.start, top.end = task.end, end + missing
    top.parent, top.cut, top.depth = task.parent, task.cut, task.depth
    top.node, top.count = (first, n_low) if high_stays else (first + n_low, n_high)
    return height + 1


@step
def _divide(slices: Slices, start: int, end: int, missing: int, stay_bit: int) -> None:
    size, sides = end - start, slices.sides
    rows = slices.rows[start : end + missing]
    _divide_weights(rows, slices.weights[start : end + missing], size, slices, stay_bit)
    _partition(rows, size, sides, slices.spare, stay_bit)
    for attribute in range(len(slices.entries)):
        column = slices.entries[attribute, start : end + missing]
        if is_constant(column[:size]):
            for i in range(size, len(column)):
                column[i] = column[0]
        else:
            _partition(column, size, sides, slices.spare, stay_bit)


@routine
def _partition(
    column: np.ndarray, size: int, sides: np.ndarray, spare: np.ndarray, stay_bit: int
) -> None:
    """Stable and free of branches: write each entry to both sides, and step where it belongs."""
    stayed = moved = np.uint64(0)
    for i in range(size):
        entry = column[i]
        side = sides[row_of(entry)]
        column[stayed] = entry
        spare[moved] = entry
        stayed += np.uint64((side >> stay_bit) & 1)
        moved += np.uint64((side >> (1 - stay_bit)) & 1)
    tail = column[stayed:]
    for i in range(len(tail)):
        tail[i] = spare[i]


@inline
def _divide_weights(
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
    stayed = moved = 0
    for i in range(size):
        side, weight = slices.sides[row_of(rows[i])], weights[i]
        weights[stayed] = weight * (staying if side == _BOTH else 1.0)
        slices.spare_weights[moved] = weight * (moving if side == _BOTH else 1.0)
        stayed += (side >> stay_bit) & 1
        moved += (side >> (1 - stay_bit)) & 1
    for i in range(moved):
        weights[stayed + i] = slices.spare_weights[i]
