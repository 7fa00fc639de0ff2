"""Where each leaf has room for a graft.

Along one attribute, the tests on a leaf's path allow a range of values, and the leaf's training
rows cover a part of that range. The two gaps that remain are open to grafting:

    path_low          rows_low          rows_high          path_high
        |-- open below --|-- the leaf's rows --|-- open above --|

These four bounds are the leaf's *span*. They are ranks (see `presort`), and each range includes
its low bound but not its high one. There are two special cases:

- If no row of the leaf has a value, `rows_low` is `path_high` and `rows_high` is `path_low`, so
  that the whole range is open from either side.
- If the path tests a nominal attribute, `path_high` is 0, so that nothing is open.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, kernel
from occamtree.trees.presort import MISSING, Ranking, rank_at_most, rank_of, row_of
from occamtree.trees.sharing import Reached, reach, reached_scratch
from occamtree.trees.tree import CUT, LEAF, Tree, n_leaves, parents

SPAN = np.dtype([("path_low", "i4"), ("path_high", "i4"), ("rows_low", "i4"), ("rows_high", "i4")])


class Regions(NamedTuple):
    """The spans of all leaves, and what it takes to compare the table and the tree with them."""

    leaves: np.ndarray  # in depth-first order, so that those under one node are adjacent
    first_leaf: np.ndarray  # by node, the position in `leaves` of the first leaf under it
    leaf_counts: np.ndarray  # by node, how many leaves are under it
    cut_ranks: np.ndarray  # by node, the greatest rank that is not above its threshold
    ranks: np.ndarray  # by attribute and row
    spans: np.ndarray  # by position in `leaves`, and attribute


def regions_of(tree: Tree, sorted_columns: np.ndarray, ranking: Ranking) -> Regions:
    """Find the span of every leaf along every attribute, from the tree's training table."""
    n_attributes, n_rows = ranking.examples.shape
    n_nodes = len(tree.nodes)
    leaf_count = n_leaves(tree)
    regions = Regions(
        leaves=np.empty(leaf_count, np.int64),
        first_leaf=np.zeros(n_nodes, np.int64),
        leaf_counts=(tree.nodes["kind"] == LEAF).astype(np.int64),
        cut_ranks=np.zeros(n_nodes, np.int64),
        ranks=np.empty((n_attributes, n_rows), np.int32),
        spans=np.empty((leaf_count, n_attributes), SPAN),
    )
    _order_leaves(tree.nodes, parents(tree), regions)

    # The root allows every known value. Its bounds are kept with its first leaf.
    regions.spans["path_low"][0] = 0
    regions.spans["path_high"][0] = MISSING
    _bound_by_paths(tree.nodes, ranking, regions)

    # Begin as if no leaf had rows. Each row then widens the spans of the leaves that it reaches.
    regions.spans["rows_low"] = regions.spans["path_high"]
    regions.spans["rows_high"] = regions.spans["path_low"]
    _bound_by_rows(tree, sorted_columns, ranking, regions, reached_scratch(tree))
    return regions


@kernel
def _order_leaves(nodes: np.ndarray, parent_of: np.ndarray, regions: Regions) -> None:
    """List the leaves depth first, so that those under any node are one slice of `leaves`.

    The slice begins at the node's `first_leaf`, and its length is in `leaf_counts`. Both are filled
    in too. They must begin as 0, except that a leaf's count is 1.
    """
    for index in range(len(nodes) - 1, 0, -1):  # children come after their parents
        regions.leaf_counts[parent_of[index]] += regions.leaf_counts[index]

    for index in range(len(nodes)):
        node = nodes[index]
        position = regions.first_leaf[index]
        if node.kind == LEAF:
            regions.leaves[position] = index
        for child in range(node.child, node.child + node.arity):
            regions.first_leaf[child] = position
            position += regions.leaf_counts[child]


@kernel
def _bound_by_paths(nodes: np.ndarray, ranking: Ranking, regions: Regions) -> None:
    """Fill in `cut_ranks`, and pass each span's `path_low` and `path_high` down from the root.

    A test has no spans, so its bounds are kept in those of its first leaf. Its first child takes
    the same place, and must therefore be the last to inherit.
    """
    spans = regions.spans
    for index in range(len(nodes)):
        node = nodes[index]
        if node.kind == CUT:
            n_ranks = ranking.rank_counts[node.attribute]
            cut_rank = rank_at_most(ranking, node.attribute, node.threshold, -1, n_ranks)
            regions.cut_ranks[index] = cut_rank

        parent_position = regions.first_leaf[index]
        for branch in range(node.arity - 1, -1, -1):
            position = regions.first_leaf[node.child + branch]
            for attribute in range(spans.shape[1]):
                spans[position, attribute] = spans[parent_position, attribute]
            _narrow(spans[position, node.attribute], node, branch, regions.cut_ranks[index])


@inline
def _narrow(span: Record, test: Record, branch: int, cut_rank: int) -> None:
    """Restrict the span of the tested attribute to what one branch of the test allows."""
    if test.kind != CUT:
        span.path_high = 0
    elif branch == 0:
        span.path_high = min(span.path_high, cut_rank + 1)
    else:
        span.path_low = max(span.path_low, cut_rank + 1)


@kernel
def _bound_by_rows(
    tree: Tree, sorted_columns: np.ndarray, ranking: Ranking, regions: Regions, reached: Reached
) -> None:
    """Fill in `ranks`, and widen `rows_low` and `rows_high` to cover each leaf's training rows.

    A row that is shared among several leaves counts in all of them.
    """
    n_attributes, n_rows = regions.ranks.shape
    for attribute in range(n_attributes):
        for i in range(n_rows):
            entry = sorted_columns[attribute, i]
            regions.ranks[attribute, row_of(entry)] = rank_of(entry)

    for row in range(n_rows):
        n_reached = reach(tree, ranking.matrix, row, reached)
        for i in range(n_reached):
            leaf_spans = regions.spans[regions.first_leaf[reached.nodes[i]]]
            for attribute in range(n_attributes):
                rank = regions.ranks[attribute, row]
                if rank != MISSING:
                    span = leaf_spans[attribute]
                    span.rows_low = min(span.rows_low, rank)
                    span.rows_high = max(span.rows_high, rank + 1)
