"""For each leaf and attribute: what its path allows, and what its own rows span. All in ranks."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import kernel
from occamtree.trees.presort import MISSING, Ranking, rank_at_most, rank_of, row_of
from occamtree.trees.sharing import Reached, reach, reached_scratch
from occamtree.trees.tree import CUT, LEAF, Tree, parents

SPAN = np.dtype(
    [
        ("low", "i4"),  # the path allows ranks from `low` up to but without `high`;
        ("high", "i4"),  # none, if it tests a discrete attribute
        ("own_low", "i4"),  # likewise for the leaf's own rows; if it has none, own_low is `high`
        ("own_high", "i4"),  # and own_high is `low`, so that both sides are wholly open
    ]
)


class Regions(NamedTuple):
    leaves: np.ndarray  # in depth-first order, so that those under one node are adjacent
    first_leaf: np.ndarray  # by node, a position in `leaves`
    leaf_counts: np.ndarray  # by node
    cuts: np.ndarray  # by node, its threshold as a rank
    ranks: np.ndarray  # by attribute and row
    spans: np.ndarray  # by position in `leaves`, and attribute


def regions_of(tree: Tree, sorted_columns: np.ndarray, ranking: Ranking) -> Regions:
    n_attributes, n_rows = ranking.examples.shape
    n_leaves = np.count_nonzero(tree.nodes["kind"] == LEAF)
    first_leaf, leaf_counts, cuts = np.zeros((3, len(tree.nodes)), np.int64)
    regions = Regions(
        np.empty(n_leaves, np.int64),
        first_leaf,
        leaf_counts,
        cuts,
        np.empty((n_attributes, n_rows), np.int32),
        np.empty((n_leaves, n_attributes), SPAN),
    )
    _bound_by_paths(tree.nodes, parents(tree), ranking, regions)
    _span_own_rows(tree, sorted_columns, ranking, regions, reached_scratch(tree))
    return regions


@kernel
def _bound_by_paths(
    nodes: np.ndarray, above: np.ndarray, ranking: Ranking, regions: Regions
) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        regions.leaf_counts[index] += nodes[index].kind == LEAF
        if index:
            regions.leaf_counts[above[index]] += regions.leaf_counts[index]
    for attribute in range(len(ranking.level_counts)):
        regions.spans[0, attribute].low, regions.spans[0, attribute].high = 0, MISSING
    for index in range(len(nodes)):  # a test's bounds are kept in its first leaf's slot
        node, first = nodes[index], regions.first_leaf[index]
        if node.kind == LEAF:
            regions.leaves[first] = index
        elif node.kind == CUT:
            count = ranking.rank_counts[node.attribute]
            regions.cuts[index] = rank_at_most(ranking, node.attribute, node.threshold, -1, count)
        position = first + regions.leaf_counts[index]
        for child in range(node.child + node.arity - 1, node.child - 1, -1):
            position -= regions.leaf_counts[child]
            regions.first_leaf[child] = position
            for attribute in range(len(ranking.level_counts)):
                inherited, span = (
                    regions.spans[first, attribute],
                    regions.spans[position, attribute],
                )
                span.low, span.high = inherited.low, inherited.high
            span = regions.spans[position, node.attribute]
            if node.kind != CUT:
                span.high = 0
            elif child == node.child:
                span.high = min(span.high, regions.cuts[index] + 1)
            else:
                span.low = max(span.low, regions.cuts[index] + 1)


@kernel
def _span_own_rows(
    tree: Tree, sorted_columns: np.ndarray, ranking: Ranking, regions: Regions, reached: Reached
) -> None:
    n_attributes, n_rows = regions.ranks.shape
    for attribute in range(n_attributes):
        for entry in sorted_columns[attribute, :n_rows]:
            regions.ranks[attribute, row_of(entry)] = rank_of(entry)
        for position in range(len(regions.leaves)):
            span = regions.spans[position, attribute]
            span.own_low, span.own_high = span.high, span.low
    for row in range(n_rows):
        for i in range(reach(tree, ranking.matrix, row, reached)):
            spans = regions.spans[regions.first_leaf[reached.nodes[i]]]
            for attribute in range(n_attributes):
                rank, span = regions.ranks[attribute, row], spans[attribute]
                if rank != MISSING:
                    span.own_low = min(span.own_low, rank)
                    span.own_high = max(span.own_high, rank + 1)
