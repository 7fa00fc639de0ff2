"""The rows of each pending node, as one slice of all the sorted columns.

Pending slices form a stack and lie in the same order in memory. The top one may therefore grow to
the right, which it does when a row that lacks the tested attribute goes down both sides.

A *task* is a slice and the adjacent sibling nodes that it belongs to. When a node gets a test, its
task `descend`s to all its children at once. `halve` then divides the task between the low and the
high half of those children, again and again, until each has a slice of its own.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import Record, inline, int64
from occamtree.jit.intrinsics import AHEAD, prefetch
from occamtree.trees.branches import EVERY_BRANCH, branch_of_known, branch_of_missing
from occamtree.trees.grow.bins import Bins
from occamtree.trees.grow.columns import Columns
from occamtree.trees.grow.divide import (
    BOTH,
    HIGH,
    HIGH_BIT,
    LOW,
    LOW_BIT,
    DivisionScratch,
    divide_column,
    divide_rows,
    new_division_scratch,
    pack_fates,
)
from occamtree.trees.presort import MISSING, rank_of, row_of, unranked_entries
from occamtree.trees.tree import Tree, clear

TASK = np.dtype(
    [
        ("start", "i8"),  # the slice
        ("end", "i8"),
        ("node", "i8"),  # the first of `count` sibling nodes that still share the slice
        ("count", "i8"),
        ("parent", "i8"),
        ("cut_rank", "i8"),  # if the parent is a cut, the greatest rank that goes left
        ("depth", "i8"),
    ]
)
_FIRST_HEIGHT = 64  # the tasks that a new stack has room for


class Slices(NamedTuple):
    entries: np.ndarray  # by sorted attribute; in order within each slice
    rows: np.ndarray  # the same entries once more, in file order and without rank
    weights: np.ndarray  # beside `rows`
    tasks: np.ndarray  # the stack
    limit: int  # the end of this stack's part of the arrays; other threads own the rest
    bins: Bins  # of the other attributes
    places: np.ndarray  # see `Columns`
    scratch: DivisionScratch


@dataclass
class Stack:
    """Slices, and how many are pending. Kernels cannot allocate, so this enlarges the arrays."""

    slices: Slices
    height: int = 1

    @classmethod
    def of(cls, table: Table, weights: np.ndarray, columns: Columns) -> "Stack":
        """One slice at the root, with the rows of positive weight, which `columns` must hold."""
        kept = np.flatnonzero(weights > 0)  # indexing by a mask is slow where it is random
        rows = unranked_entries(table)[kept]
        room = columns.entries.shape[1]
        tasks = np.zeros(_FIRST_HEIGHT, TASK)
        tasks["end"][0] = len(rows)
        tasks["count"][0] = 1
        slices = Slices(
            entries=columns.entries,
            rows=widened(rows, room),
            weights=widened(weights[kept], room),
            tasks=tasks,
            limit=room,
            bins=columns.bins,
            places=columns.places,
            scratch=new_division_scratch(len(table)),
        )
        return cls(slices)

    def make_room(self) -> None:
        """Enlarge what `halve` ran out of: the stack of tasks, or else the arrays of the slices."""
        slices = self.slices
        tasks = slices.tasks
        if self.height == len(tasks):
            self.slices = slices._replace(tasks=widened(tasks, 2 * len(tasks)))
            return
        # Only the pending slices are copied, so they move to the start of the new arrays.
        start = int(tasks["start"][0])
        end = int(tasks["end"][self.height - 1])
        room = 2 * (end - start)
        tasks["start"] -= start
        tasks["end"] -= start
        self.slices = slices._replace(
            entries=widened(slices.entries[:, start:end], room),
            rows=widened(slices.rows[start:end], room),
            weights=widened(slices.weights[start:end], room),
            limit=room,
        )

    def split_off_bottom(self) -> "Stack":
        """Hand the lowest slice to a stack of its own, for another thread."""
        tasks = self.slices.tasks
        bottom = self.slices._replace(
            tasks=tasks.copy(),
            limit=int(tasks["end"][0]),
            scratch=new_division_scratch(len(self.slices.scratch.sides)),
        )
        tasks[:-1] = tasks[1:]
        self.height -= 1
        return Stack(bottom)


def widened(array: np.ndarray, room: int) -> np.ndarray:
    """A copy whose last axis has `room` places. The new ones are not initialised."""
    wider = np.empty((*array.shape[:-1], room), array.dtype)
    wider[..., : array.shape[-1]] = array
    return wider


@inline
def is_constant(column: np.ndarray) -> bool:
    """Whether all the entries of a sorted column have one rank.

    A constant column is not divided, so its entries' rows are stale and must not be read.
    """
    return rank_of(column[0]) == rank_of(column[len(column) - 1])


@inline
def descend(task: Record, node: Record, cut: int) -> None:
    """Pass a node's slice on to its children. If it is a cut, ranks up to `cut` go left."""
    task.parent = task.node
    task.node = node.child
    task.count = node.arity
    task.cut_rank = cut
    task.depth += 1


@inline
def halve(tree: Tree, slices: Slices, height: int, with_columns: bool) -> int:
    """Divide the top slice between the two halves of its nodes, and return the stack's new height.

    Returns 0, with nothing changed, if there is no room. Nodes that will stay leaves need their
    rows but not the sorted columns, which are divided only `with_columns`.
    """
    task = slices.tasks[height - 1]
    test = tree.nodes[task.parent]
    start = task.start
    n_rows = task.end - start
    first_high_node = task.node + task.count // 2
    n_high_rows, n_shared_rows = _choose_sides(
        test, tree.subsets, slices, task, first_high_branch=first_high_node - test.child
    )
    n_low_rows = n_rows - n_high_rows - n_shared_rows
    end = task.end + n_shared_rows
    if end > slices.limit or height == len(slices.tasks):
        return 0

    # The smaller half moves to a new task on top: less is copied, and the stack stays low.
    top = slices.tasks[height]
    if n_high_rows > n_low_rows:
        stay_bit = int64(HIGH_BIT)
        top.node = task.node
        top.count = task.count // 2
        task.node = first_high_node
    else:
        stay_bit = int64(LOW_BIT)
        top.node = first_high_node
        top.count = task.count - task.count // 2
    task.count -= top.count
    n_moving_rows = min(n_low_rows, n_high_rows)
    if n_moving_rows == 0:  # those nodes stay empty leaves, and get no part of a shared row
        return height
    task.end -= n_moving_rows
    top.start = task.end
    top.end = end
    top.parent = task.parent
    top.cut_rank = task.cut_rank
    top.depth = task.depth

    rows = slices.rows[start:end]
    if with_columns and len(slices.entries):
        pack_fates(rows[:n_rows], stay_bit, slices.scratch)
        for place in range(len(slices.entries)):
            column = slices.entries[place, start:end]
            if is_constant(column[:n_rows]):
                for i in range(n_rows, len(column)):
                    column[i] = column[0]
            else:
                divide_column(column, n_rows, slices.scratch)
    divide_rows(rows, slices.weights[start:end], n_rows, stay_bit, slices.scratch)
    return height + 1


@inline
def _choose_sides(
    test: Record, subsets: np.ndarray, slices: Slices, task: Record, first_high_branch: int
) -> tuple[int, int]:
    """Fill in the side of each of a task's rows. Return how many are HIGH, and how many BOTH."""
    sides = slices.scratch.sides
    cut_rank = task.cut_rank
    place = slices.places[test.attribute]
    n_high = n_both = 0
    if place >= 0:
        for entry in slices.entries[place, task.start : task.end]:
            side = _side_of(test, subsets, rank_of(entry), cut_rank, first_high_branch)
            sides[row_of(entry)] = side
            n_high += side == HIGH  # counted without a branch, here and below
            n_both += side == BOTH
        return n_high, n_both

    # All the rows of a bin take one side, so the test is applied only to the first of them.
    bins = slices.bins
    place = ~place
    bin_entries = bins.entries[bins.starts[place] : bins.starts[place + 1]]
    sides_by_code = slices.scratch.sides_by_code
    clear(sides_by_code[: len(bin_entries)])
    rows = slices.rows[task.start : task.end]
    for i in range(len(rows)):
        row_ahead = row_of(rows[np.uint64(min(i + AHEAD, len(rows) - 1))])
        prefetch(bins.codes, row_ahead * len(bins.attributes) + place)
        row = row_of(rows[i])
        code = bins.codes[row, np.uint64(place)]
        side = sides_by_code[code]
        if side == 0:
            side = _side_of(test, subsets, rank_of(bin_entries[code]), cut_rank, first_high_branch)
            sides_by_code[code] = side
        sides[row] = side
        n_high += side == HIGH
        n_both += side == BOTH
    return n_high, n_both


@inline
def _side_of(
    test: Record, subsets: np.ndarray, rank: int, cut_rank: int, first_high_branch: int
) -> np.uint8:
    """Which half of a test's branches a value of this rank goes to: LOW, HIGH or BOTH."""
    if rank == MISSING:
        branch = branch_of_missing(test)
        if branch == EVERY_BRANCH:
            return np.uint8(BOTH)
    else:
        branch = branch_of_known(test, subsets, float(rank), float(cut_rank))
    return np.uint8(HIGH if branch >= first_high_branch else LOW)
