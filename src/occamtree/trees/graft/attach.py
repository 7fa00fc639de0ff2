"""Writing grafts into a tree.

A graft puts a binary test where a leaf was. One branch leads to the old leaf and the other to a
new one. The new leaf has no weight, so a row that lacks the tested attribute stays with the old.
"""

import numpy as np

from occamtree.jit import kernel
from occamtree.trees.tree import CUT, SUBSET, Tree, compact, enlarged

BELOW, ABOVE, AT_LEVEL = range(3)
"""The rows that a new leaf takes: those up to a threshold, those over it, or those of one level."""

GRAFT = np.dtype(
    [
        ("leaf", "i8"),  # the old leaf
        ("attribute", "i8"),
        ("side", "i8"),  # BELOW, ABOVE or AT_LEVEL
        ("value", "f8"),  # the threshold, or the level
        ("label", "i8"),  # the class of the new leaf
        ("support", "f8"),  # for that class; see `evidence.support`
    ]
)


def attach(tree: Tree, grafts: np.ndarray) -> Tree:
    """Return a copy of the tree with a test in place of each graft's leaf.

    The grafts of one leaf must be adjacent. They form a chain, with the first nearest the root.
    """
    n_nodes = len(tree.nodes)
    n_subset_levels = len(tree.subsets)
    larger = enlarged(tree, n_nodes + 2 * len(grafts), n_subset_levels + len(grafts))
    _write_grafts(larger, grafts, n_nodes, n_subset_levels)
    return compact(larger)


@kernel
def _write_grafts(tree: Tree, grafts: np.ndarray, n_nodes: int, n_subset_levels: int) -> None:
    """Write the grafts into the blank room after `n_nodes` and `n_subset_levels`.

    Each graft has two nodes of that room, and one subset level.
    """
    old_leaf = 0
    for i in range(len(grafts)):
        graft = grafts[i]
        continues_chain = i > 0 and grafts[i - 1].leaf == graft.leaf
        test_index = old_leaf if continues_chain else graft.leaf

        first_child = n_nodes + 2 * i
        if graft.side == ABOVE:
            old_leaf = first_child
            new_leaf = first_child + 1
        else:
            new_leaf = first_child
            old_leaf = first_child + 1

        tree.nodes[old_leaf] = tree.nodes[test_index]
        for label in range(tree.values.shape[1]):
            tree.values[old_leaf, label] = tree.values[test_index, label]
        tree.nodes[new_leaf].label = graft.label
        tree.nodes[new_leaf].grafted = True

        test = tree.nodes[test_index]
        test.attribute = graft.attribute
        test.child = first_child
        test.arity = 2
        if graft.side == AT_LEVEL:
            test.kind = SUBSET
            test.subset = n_subset_levels + i
            test.subset_size = 1
            tree.subsets[test.subset] = int(graft.value)
        else:
            test.kind = CUT
            test.threshold = graft.value
