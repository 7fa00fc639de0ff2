"""Class probabilities that a small leaf cannot drive to 0 or 1."""

import numpy as np

from occamtree.trees.tree import Tree, parents

_PRIOR_SHARE = 0.3  # of the added rows are spread as at the root, so that no class fades away
_LEAD = 1e-9


def shrunk(tree: Tree, smoothing: float) -> np.ndarray:
    """By node: its class weights, plus `smoothing` rows spread as its parent's probabilities."""
    weights, above = tree.nodes["weight"][:, None], parents(tree)
    found = tree.values / weights[0]
    ends, start = 1 + tree.nodes["arity"].cumsum(), 1
    while start < len(found):  # one depth at a time
        at = slice(start, start := ends[start - 1])
        prior = (1 - _PRIOR_SHARE) * found[above[at]] + _PRIOR_SHARE * found[0]
        found[at] = (tree.values[at] + smoothing * prior) / (weights[at] + smoothing)
    return found / found.sum(axis=1, keepdims=True)


def led_by(probabilities: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Move each row toward certainty of its class, just until that class is the most probable."""
    rows = np.flatnonzero(probabilities.argmax(axis=1) != classes)
    gap = probabilities[rows].max(axis=1) - probabilities[rows, classes[rows]] + _LEAD
    probabilities[rows, classes[rows]] += gap
    probabilities[rows] /= 1 + gap[:, None]
    return probabilities
