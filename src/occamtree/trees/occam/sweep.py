"""For many nodes at once, the test that sends left the rows whose preferences have the lowest sum.

A row's *preference* is its loss in the left subtree less its loss in the right one. A sweep walks
up a sorted column, and keeps a running sum for each node. Between two values it tries a cut, with
the low values going left or, *swapped*, going right. A level goes left if its sum is negative, and
so do the missing values.
"""

import numpy as np

from occamtree.jit import Record, inline, int64, kernel
from occamtree.trees.presort import MISSING, Ranking, count_below, rank_of, row_of

MOST_LEVELS = 12  # an attribute with more would win by chance, so only the grower may choose it
KEEP = -1  # as the best attribute: no test beats the node's own
ALL_KNOWN = -1  # as the rank above a cut: the cut parts known values from missing ones
_NO_ROW_YET = -1

SWEEP = np.dtype(
    [
        ("total", "f8"),  # of all the node's rows
        # The column in hand.
        ("running_sum", "f8"),  # of the rows swept so far, or of those of the current level
        ("missing_sum", "f8"),
        ("left_sum", "f8"),  # of the levels that go left,
        ("left_levels", "i8"),  # and those levels, as bits
        ("last_rank", "i8"),
        # The best test so far.
        ("best_sum", "f8"),  # of the rows that it sends left
        ("attribute", "i8"),
        ("rank_below", "i8"),  # of a cut
        ("rank_above", "i8"),
        ("levels", "i8"),  # of a subset test, as bits
        ("swapped", "?"),  # its first branch leads to the right subtree
        ("missing_go_left", "?"),
    ],
    align=True,
)


@kernel
def sweep(
    ranking: Ranking,
    entries: np.ndarray,
    row_nodes: np.ndarray,
    preferences: np.ndarray,
    sweeps: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Try every attribute at every node, and note in `sweeps` each test that beats `best_sum`."""
    for attribute in range(len(entries)):
        if ranking.level_counts[attribute] > MOST_LEVELS:
            continue
        is_nominal = ranking.nominal[attribute]
        column = entries[attribute]
        for node in sweeps:
            node.running_sum = node.missing_sum = node.left_sum = 0.0
            node.left_levels = 0
            node.last_rank = _NO_ROW_YET
        n_known = count_below(column, MISSING)
        for entry in column[n_known:]:
            sweeps[row_nodes[row_of(entry)]].missing_sum += preferences[row_of(entry)]

        # Leave out the rows with no preference. This loop is hot, so it counts without a branch.
        n_caring = 0
        for entry in column[:n_known]:
            scratch[n_caring] = entry
            n_caring += preferences[row_of(entry)] != 0

        for entry in scratch[:n_caring]:
            node = sweeps[row_nodes[row_of(entry)]]
            rank = rank_of(entry)
            if rank != node.last_rank and node.last_rank != _NO_ROW_YET:
                if is_nominal:
                    _place_level(node)
                else:
                    _try_cut(node, attribute, rank)
            node.running_sum += preferences[row_of(entry)]
            node.last_rank = rank

        for node in sweeps:
            if node.last_rank == _NO_ROW_YET:
                continue
            if is_nominal:
                _place_level(node)
                _try_subset(node, attribute)
            elif node.missing_sum != 0:
                _try_cut(node, attribute, int64(ALL_KNOWN))


@inline
def _try_cut(node: Record, attribute: int, rank_above: int) -> None:
    """Try the cut just above the rows swept so far, both ways round."""
    sum_below = node.running_sum
    sum_above = node.total - node.missing_sum - sum_below
    sum_sent_left = min(sum_below, sum_above) + min(node.missing_sum, 0.0)
    if sum_sent_left < node.best_sum:
        node.best_sum = sum_sent_left
        node.attribute = attribute
        node.rank_below = node.last_rank
        node.rank_above = rank_above
        node.swapped = sum_above < sum_below
        node.missing_go_left = node.missing_sum < 0


@inline
def _place_level(node: Record) -> None:
    """Send the level just swept to the side that its rows prefer."""
    if node.running_sum < 0:
        node.left_sum += node.running_sum
        node.left_levels |= 1 << node.last_rank
    node.running_sum = 0.0


@inline
def _try_subset(node: Record, attribute: int) -> None:
    """Try the test that sends each level to the side that it prefers."""
    sum_sent_left = node.left_sum + min(node.missing_sum, 0.0)
    if node.left_levels and sum_sent_left < node.best_sum:
        node.best_sum = sum_sent_left
        node.attribute = attribute
        node.levels = node.left_levels
        node.swapped = False
        node.missing_go_left = node.missing_sum < 0
