"""The last step of growing: a threshold for each cut, from the ranks on its two sides.

Inside the grower, each of these reads from the table would be a wait for memory.
"""

import numpy as np

from occamtree.data.table import Schema
from occamtree.jit import int64, kernel
from occamtree.trees.presort import MISSING, Ranking, midpoint, rank_at_most, value_at
from occamtree.trees.tree import ANY_VALUE, CUT


def place_thresholds(
    nodes: np.ndarray, schema: Schema, ranking: Ranking, present: np.ndarray, midpoints: bool
) -> None:
    """The midpoint of each cut, or the greatest training value that is not above it.

    A cut comes with the rank on its left as `threshold`, and that on its right as `subset`.
    """
    rounding = np.array([2e-7 if each.precision == 32 else 1e-12 for each in schema.attributes])
    _place(nodes, ranking, present, midpoints, rounding)


@kernel
def _place(
    nodes: np.ndarray, ranking: Ranking, present: np.ndarray, midpoints: bool, rounding: np.ndarray
) -> None:
    """`rounding` is the relative error that a midpoint of each attribute may have."""
    for index in range(len(nodes)):
        node = nodes[index]
        if node.kind != CUT:
            continue
        attribute, below, above = (
            int64(node.attribute),
            int(node.threshold),
            int64(node.subset),
        )
        if above == MISSING:
            node.threshold = ANY_VALUE
            continue
        low, high = value_at(ranking, attribute, below), value_at(ranking, attribute, above)
        node.threshold = midpoint(low, high)
        if not midpoints:
            most = node.threshold + rounding[attribute] * max(abs(low), abs(high))
            rank = rank_at_most(ranking, attribute, most, below, above)
            while len(present) and not present[attribute, rank]:
                rank -= 1
            node.threshold = value_at(ranking, attribute, rank) + 0.0
