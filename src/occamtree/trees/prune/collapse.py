"""C4.5's last step of growing: a test whose subtree saves no training errors becomes a leaf."""

import numpy as np

from occamtree.jit import kernel
from occamtree.trees.outputs import OutputRule
from occamtree.trees.tree import LEAF, Tree, compact

_LEAST_SAVING = 0.001  # C4.5's allowance for rounding


def collapse(tree: Tree, rule: OutputRule) -> Tree:
    """The collapsed tree. It is made by changing the kinds of `tree`'s own nodes."""
    _collapse(tree.nodes, rule.mistakes(tree))
    return compact(tree)


@kernel
def _collapse(nodes: np.ndarray, errors: np.ndarray) -> None:
    """Work up from the leaves. `errors` start as each node's own, and end as its subtree's."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if node.kind == LEAF:
            continue
        subtree_errors = 0.0
        for child in range(node.child, node.child + node.arity):
            subtree_errors += errors[child]
        if subtree_errors >= errors[index] - _LEAST_SAVING:
            node.kind = LEAF
        else:
            errors[index] = subtree_errors
