"""scikit-learn's trees as this package's, so that the same measures apply to them."""

from typing import Any

import numpy as np

from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.trees.tree import CUT, LEAF, SUBSET, Tree, blank_tree, compact


def from_scikit_learn(fitted: Any) -> Tree:
    """Convert a classifier's `tree_`. Rows without missing values take the same paths."""
    inner = np.flatnonzero(fitted.children_left >= 0)
    old = np.append(0, np.column_stack([fitted.children_left, fitted.children_right])[inner])
    tree = blank_tree(len(old), fitted.value.shape[2])
    nodes, is_test = tree.nodes, fitted.children_left[old] >= 0
    nodes["kind"], nodes["arity"] = np.where(is_test, CUT, LEAF), 2
    nodes["child"] = 1 + 2 * np.searchsorted(inner, old)
    nodes["attribute"], nodes["threshold"] = fitted.feature[old], _in_double(fitted.threshold[old])
    nodes["weight"] = fitted.weighted_n_node_samples[old]
    tree.values[:] = fitted.value[old, 0] * nodes["weight"][:, None]
    nodes["label"] = tree.values.argmax(axis=1)
    return compact(tree)


def learn_with_scikit_learn(table: Table) -> Tree:
    """Its default tree, on one column for each level of a discrete attribute."""
    from sklearn.tree import DecisionTreeClassifier

    if np.isnan(table.X).any():
        raise InputError("the sklearn learner is compared on complete rows only; set missing: drop")
    counts = table.schema.level_counts
    source = np.repeat(np.arange(len(counts)), np.abs(counts))
    level = np.concatenate([np.arange(count) if count >= 0 else [-1] for count in counts])
    X = np.where(level < 0, table.X[:, source], table.X[:, source] != level)
    fitted = DecisionTreeClassifier(random_state=0).fit(X, table.y)
    nodes, seen_values, _ = from_scikit_learn(fitted.tree_)
    values = np.zeros((len(nodes), len(table.schema.target.levels)))
    values[:, fitted.classes_] = seen_values
    levels = level[nodes["attribute"]].astype(np.int32)
    nodes["kind"][(nodes["kind"] == CUT) & (levels >= 0)] = SUBSET
    nodes["subset"], nodes["subset_size"] = np.arange(len(nodes)), nodes["kind"] == SUBSET
    nodes["attribute"], nodes["label"] = source[nodes["attribute"]], values.argmax(axis=1)
    return compact(Tree(nodes, values, levels))


def _in_double(thresholds: np.ndarray) -> np.ndarray:
    """scikit-learn rounds a value to single precision first; find the last double that passes."""
    below = thresholds.astype(np.float32)
    below = np.where(below > thresholds, np.nextafter(below, np.float32(-np.inf)), below)
    halfway = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
    return np.where(halfway.astype(np.float32) == below, halfway, np.nextafter(halfway, -np.inf))
