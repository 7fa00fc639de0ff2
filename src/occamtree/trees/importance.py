"""How impure each node of a finished tree is, and which attributes remove the impurity."""

import numpy as np

from occamtree.trees.tree import LEAF, VARIANCE, Tree, parents


def node_impurities(tree: Tree, criterion: str) -> np.ndarray:
    """Each node's impurity per unit of weight. A node without rows has none."""
    if criterion == "squared_error":
        return tree.values[:, VARIANCE]
    weights = tree.nodes["weight"]
    shares = tree.values / np.where(weights > 0, weights, 1)[:, None]
    if criterion == "gini":
        return (shares * (1 - shares)).sum(axis=1)
    if criterion == "misclassification":
        return shares.sum(axis=1) - shares.max(axis=1)
    logs = np.log2(np.where(shares > 0, shares, 1))  # an absent class adds no entropy
    return -(shares * logs).sum(axis=1)


def importances(tree: Tree, criterion: str, n_attributes: int) -> np.ndarray:
    """Each attribute's share of the impurity that the tests remove; all 0 for a single leaf."""
    weights = tree.nodes["weight"]
    impurities = node_impurities(tree, criterion) * (weights / weights[0])
    in_children = np.bincount(parents(tree)[1:], weights=impurities[1:], minlength=len(weights))
    removed = (impurities - in_children).clip(min=0)

    is_test = tree.nodes["kind"] != LEAF
    attributes = tree.nodes["attribute"][is_test]
    by_attribute = np.bincount(attributes, weights=removed[is_test], minlength=n_attributes)
    if not by_attribute.any():
        return np.zeros(n_attributes)
    return by_attribute / by_attribute.sum()
