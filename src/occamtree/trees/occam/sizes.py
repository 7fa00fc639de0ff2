"""The trees of all sizes that one search found, so that a model can be cut without its data."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.tree import Tree, n_leaves


class Rung(NamedTuple):
    tree: Tree
    losses: np.ndarray  # by node, the search's loss as a leaf
    rows: np.ndarray  # by node, the training rows, whatever they weigh


class Sizes(NamedTuple):
    leaves: list[int]  # rising
    errors: list[float]  # beside them, the cross-validated error in percent, or RMSE
    rungs: list[Rung]  # rising; a size between two is a pruning of the larger

    def cut(self, max_leaves: int) -> Rung:
        at = bisect_left(self.rungs, max_leaves, key=lambda rung: n_leaves(rung.tree))
        tree, losses, rows = rung = self.rungs[min(at, len(self.rungs) - 1)]
        if n_leaves(tree) <= max_leaves:
            return rung
        whole = tree._replace(values=np.column_stack([losses, rows, tree.values]))
        nodes, values, subsets = Prunings(whole, losses, max_leaves).tree(max_leaves)
        return Rung(Tree(nodes, values[:, 2:].copy(), subsets), values[:, 0], values[:, 1])


def ladder(largest: int) -> list[int]:
    """1, 2, 3, 4, 6, 8, 12 and so on."""
    sizes = {size << power for size in (1, 3) for power in range(largest.bit_length())}
    return [*sorted(size for size in sizes if size < largest), largest]
