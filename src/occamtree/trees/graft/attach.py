"""Writing grafts into a tree."""

import numpy as np

from occamtree.jit import kernel
from occamtree.trees.tree import CUT, SUBSET, Tree, compact, enlarged

BELOW, ABOVE, AT_LEVEL = range(3)

GRAFT = np.dtype(
    [
        ("leaf", "i8"),
        ("attribute", "i8"),
        ("side", "i8"),  # which rows the new leaf takes
        ("value", "f8"),  # the threshold, or the level
        ("label", "i8"),
        ("support", "f8"),
    ]
)


def attach(tree: Tree, grafts: np.ndarray) -> Tree:
    """Put a test in place of each graft's leaf. A leaf's grafts form a chain, the first on top."""
    n_nodes, n_subset_levels = len(tree.nodes), len(tree.subsets)
    larger = enlarged(tree, n_nodes + 2 * len(grafts), n_subset_levels + len(grafts))
    _attach(larger, grafts, n_nodes, n_subset_levels)
    return compact(larger)


@kernel
def _attach(tree: Tree, grafts: np.ndarray, n_nodes: int, n_subset_levels: int) -> None:
    old = 0
    for i in range(len(grafts)):
        graft, child = grafts[i], n_nodes + 2 * i
        place = old if i and grafts[i - 1].leaf == graft.leaf else graft.leaf
        new, old = (child + 1, child) if graft.side == ABOVE else (child, child + 1)
        tree.nodes[old] = tree.nodes[place]
        for label in range(tree.values.shape[1]):
            tree.values[old, label] = tree.values[place, label]
        tree.nodes[new].label, tree.nodes[new].grafted = graft.label, True
        test = tree.nodes[place]
        test.attribute, test.child, test.arity = graft.attribute, child, 2
        if graft.side == AT_LEVEL:
            test.kind, test.subset, test.subset_size = SUBSET, n_subset_levels + i, 1
            tree.subsets[test.subset] = int(graft.value)
        else:
            test.kind, test.threshold = CUT, graft.value
