"""How impure each node of a finished tree is, and which attributes remove the impurity."""

import numpy as np

from occamtree.trees.tree import LEAF, Tree, parents


def node_impurities(tree: Tree, criterion: str) -> np.ndarray:
    """Per unit of weight; 0 for a node without rows."""
    if criterion == "squared_error":
        return tree.values[:, 1]
    weights = tree.nodes["weight"]
    shares = tree.values / np.where(weights > 0, weights, 1)[:, None]
    if criterion == "gini":
        return (shares * (1 - shares)).sum(axis=1)
    if criterion == "misclassification":
        return shares.sum(axis=1) - shares.max(axis=1)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)


def importances(tree: Tree, criterion: str, n_attributes: int) -> np.ndarray:
    """Each attribute's share of the impurity that the tests remove; all 0 for a single leaf."""
    costs = node_impurities(tree, criterion) * (tree.nodes["weight"] / tree.nodes["weight"][0])
    removed = costs - np.bincount(parents(tree)[1:], costs[1:], minlength=len(costs))
    tests = tree.nodes["kind"] != LEAF
    totals = np.bincount(tree.nodes["attribute"][tests], removed[tests].clip(0), n_attributes)
    return totals / (totals.sum() or 1.0)
