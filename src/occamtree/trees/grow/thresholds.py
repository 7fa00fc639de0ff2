"""The last step of growing: a threshold for each cut, from the ranks on its two sides.

The grower knows ranks only. Inside it, each look at a value in the table would be a wait for
memory, so it notes the two ranks of every cut and leaves the values to this module.
"""

import numpy as np

from occamtree.data.table import Schema
from occamtree.jit import int64, kernel
from occamtree.trees.presort import MISSING, Ranking, midpoint, rank_at_most, value_at
from occamtree.trees.tree import ANY_VALUE, CUT

CUT_RANKS = np.dtype(
    [
        ("left", "i4"),  # the greatest rank that the node's rows have left of the cut
        ("right", "i4"),  # and the least on its right
    ]
)

# The relative error that rounding may give a midpoint, by the precision of the attribute.
_SINGLE_ROUNDING = 2e-7
_DOUBLE_ROUNDING = 1e-12


def place_thresholds(
    nodes: np.ndarray,
    cut_ranks: np.ndarray,
    schema: Schema,
    ranking: Ranking,
    present: np.ndarray,
    midpoints: bool,
) -> None:
    """Set each cut's threshold to its midpoint, or to the greatest training value not above that.

    `cut_ranks` has CUT_RANKS beside each of the `nodes` that is a cut. `present` is that of
    `Columns`: a value that only rows outside the training part have is never a threshold.
    """
    is_single = [attribute.precision == 32 for attribute in schema.attributes]
    _place_thresholds(
        nodes=nodes,
        cut_ranks=cut_ranks,
        ranking=ranking,
        present=present,
        midpoints=midpoints,
        rounding=np.where(is_single, _SINGLE_ROUNDING, _DOUBLE_ROUNDING),
    )


@kernel
def _place_thresholds(
    nodes: np.ndarray,
    cut_ranks: np.ndarray,
    ranking: Ranking,
    present: np.ndarray,
    midpoints: bool,
    rounding: np.ndarray,
) -> None:
    """Do the work of `place_thresholds`, given each attribute's relative `rounding` error."""
    for index in range(len(nodes)):
        node = nodes[index]
        if node.kind != CUT:
            continue
        attribute = int64(node.attribute)
        left_rank = int64(cut_ranks[index].left)
        right_rank = int64(cut_ranks[index].right)
        if right_rank == MISSING:
            node.threshold = ANY_VALUE
            continue
        left_value = value_at(ranking, attribute, left_rank)
        right_value = value_at(ranking, attribute, right_rank)
        middle = midpoint(left_value, right_value)
        if midpoints:
            node.threshold = middle
            continue
        # A training value that is the midpoint but for rounding counts as not above it.
        error = rounding[attribute] * max(abs(left_value), abs(right_value))
        rank = rank_at_most(ranking, attribute, middle + error, low=left_rank, high=right_rank)
        while len(present) and not present[attribute, rank]:
            rank -= 1
        node.threshold = value_at(ranking, attribute, rank) + 0.0  # makes -0.0 into 0.0
