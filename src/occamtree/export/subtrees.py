"""Totals over the subtrees of a tree."""

import numpy as np

from occamtree.trees.tree import Tree, parents


def subtree_totals(tree: Tree, amounts: np.ndarray) -> list[float]:
    """Return, by node of a compact tree, the sum of `amounts` over it and all nodes below it."""
    totals = amounts.tolist()
    parent_of = parents(tree).tolist()
    # Children come after their parent, so going backward completes a total before it is used.
    for node in reversed(range(1, len(totals))):
        totals[parent_of[node]] += totals[node]
    return totals
