"""Extremely randomised trees, which are never stored.

The rows to predict are called *queries*. They go down a tree together with the training rows while
it is grown, so a branch that no query takes need not be grown at all. At a leaf, each query gets a
*vote*: the amount of each label (see `random_splits`) over the leaf's weight. That is the class
shares, or the mean.

A node's random state comes from the tree's seed and the node's path alone. So the vote for a query
does not depend on which other queries there are.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, int64, kernel, routine
from occamtree.trees.forest.random_splits import (
    NO_SPLIT,
    Sample,
    Split,
    Tally,
    best_split,
    next_state,
    passes,
)

_PENDING_NODE = np.dtype(
    [
        ("row_start", "i8"),  # its slice of `Scratch.rows`
        ("row_end", "i8"),
        ("query_start", "i8"),  # its slice of `Scratch.queries`
        ("query_end", "i8"),
        ("state", "i8"),  # for its random draws
    ]
)


class Scratch(NamedTuple):
    """The memory for one tree after another."""

    rows: np.ndarray  # the numbers of the training rows, with those of each node adjacent
    queries: np.ndarray  # likewise for the queries
    stack: np.ndarray  # of the pending nodes
    tally: Tally


def add_votes(
    sample: Sample,
    queries: np.ndarray,
    seeds: range,
    tries: int,
    leaf_weight: float,
    votes: np.ndarray,
) -> None:
    """Grow a tree for each seed, and add its vote for each query to `votes`.

    `queries` is by attribute and query, and `votes` by query and label. A node that weighs more
    than `leaf_weight` takes the best of `tries` random splits.
    """
    n_rows = len(sample.targets)
    n_queries, n_labels = votes.shape
    scratch = Scratch(
        rows=np.empty(n_rows, np.uint32),
        queries=np.empty(n_queries, np.uint32),
        stack=np.empty(n_rows + 2, _PENDING_NODE),  # ample: every pending node has a row to itself
        tally=Tally(
            labels=np.empty(n_labels + 1, np.uint32),  # `_tally_rows` writes one past the last
            amounts=np.zeros(n_labels),
            passing_amounts=np.zeros(n_labels),
        ),
    )
    _add_votes(sample, queries, seeds.start, seeds.stop, tries, leaf_weight, scratch, votes)


@kernel
def _add_votes(
    sample: Sample,
    queries: np.ndarray,
    first_seed: int,
    stop_seed: int,
    tries: int,
    leaf_weight: float,
    scratch: Scratch,
    votes: np.ndarray,
) -> None:
    """Do the work of `add_votes`. Each tree is grown depth first."""
    stack = scratch.stack
    tally = scratch.tally
    for seed in range(first_seed, stop_seed):
        _start_tree(stack[0], scratch.rows, scratch.queries, seed)
        height = 1
        while height:
            height -= 1
            node = stack[height]
            if node.query_start == node.query_end:
                continue
            node_rows = scratch.rows[node.row_start : node.row_end]
            node_queries = scratch.queries[node.query_start : node.query_end]

            n_labels, weight = _tally_rows(sample, node_rows, tally)
            split = NO_SPLIT
            if weight > leaf_weight:
                split = best_split(sample, node_rows, tally, n_labels, weight, node.state, tries)

            is_leaf = split.attribute < 0
            for i in range(n_labels):
                label = tally.labels[i]
                if is_leaf:
                    for query in node_queries:
                        votes[query, label] += tally.amounts[label] / weight
                tally.amounts[label] = 0.0

            if not is_leaf:
                n_rows = _partition(node_rows, sample.columns[split.attribute], split)
                n_queries = _partition(node_queries, queries[split.attribute], split)
                _divide_node(node, stack[height + 1], n_rows, n_queries)
                height += 2


@inline
def _start_tree(root: Record, rows: np.ndarray, queries: np.ndarray, seed: int) -> None:
    """Give all rows and queries to the root, in their first order, whatever the last tree did."""
    for i in range(len(rows)):
        rows[i] = i
    for i in range(len(queries)):
        queries[i] = i
    root.row_start = 0
    root.row_end = len(rows)
    root.query_start = 0
    root.query_end = len(queries)
    root.state = next_state(seed)


@inline
def _tally_rows(sample: Sample, rows: np.ndarray, tally: Tally) -> tuple[int, float]:
    """Add a node's rows to an empty tally. Returns how many labels they have, and their weight."""
    n_labels = 0
    weight = 0.0
    for row in rows:
        label = sample.labels[row]
        # Branch-free in this hot loop: a label that was seen before is written, but not counted.
        tally.labels[n_labels] = label
        n_labels += tally.amounts[label] == 0
        tally.amounts[label] += sample.amounts[row]
        weight += sample.weights[row]
    return n_labels, weight


@routine
def _partition(rows: np.ndarray, column: np.ndarray, split: Split) -> int:
    """Move the rows that pass a split to the front, and count them.

    Every row is swapped, whether it passes or not, because a branch could not be guessed.
    """
    n_passing = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[i] = rows[n_passing]
        rows[n_passing] = row
        n_passing += np.uint64(passes(split, column[row]))
    return int64(n_passing)


@inline
def _divide_node(node: Record, passing: Record, n_rows: int, n_queries: int) -> None:
    """Give a node's first rows and queries to its `passing` child, and make it the other child."""
    passing.row_start = node.row_start
    passing.row_end = node.row_start + n_rows
    passing.query_start = node.query_start
    passing.query_end = node.query_start + n_queries
    node.row_start = passing.row_end
    node.query_start = passing.query_end

    # Each child alters the state in its own way, so that neither repeats the parent's draws.
    passing.state = next_state(node.state ^ 1)
    node.state = next_state(~node.state)
