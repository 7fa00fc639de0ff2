"""Another library's estimator as a model that the same stages and measures accept."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from occamtree import plugins
from occamtree.data.table import Schema, Table
from occamtree.errors import InputError
from occamtree.models.model import Predictor
from occamtree.trees.tree import CUT, HEAVIER, LEAF, SUBSET, Tree, blank_tree, compact, in_double


@dataclass(frozen=True, kw_only=True)
class SklearnModel(Predictor):
    """It sees a column for each level, and classes as their positions."""

    fitted: Any
    n_nodes: int | None = None  # where there is no single tree to count them in

    def outputs(self, cells: np.ndarray) -> np.ndarray:
        with plugins.blame(self.estimator):
            return np.ravel(self.fitted.predict(self._inputs(cells)))

    def leaves(self, cells: np.ndarray) -> np.ndarray:
        with plugins.blame(self.estimator):
            return leaves_of(self.fitted, self._inputs(cells))

    def get_n_nodes(self) -> int:
        return self.n_nodes or super().get_n_nodes()

    def get_depth(self) -> int:
        return getattr(self.fitted, "get_depth", super().get_depth)()

    def _inputs(self, cells: np.ndarray) -> Any:
        X, names = _indicators(self.schema, cells), getattr(self.fitted, "feature_names_in_", None)
        return X if names is None else pd.DataFrame(X, columns=names)


def fit_sklearn(
    estimator: str, parameters: Mapping[str, Any], table: Table, weights: np.ndarray | None = None
) -> SklearnModel:
    """Fit the class `module:object`, with a fixed seed unless the parameters give one."""
    kind, X = plugins.load(estimator), _indicators(table.schema, table.X)
    with plugins.blame(estimator):
        seed = {"random_state": 0} if "random_state" in inspect.signature(kind).parameters else {}
        fitted = kind(**{**seed, **parameters})
        fitted.fit(X, table.y, **({} if weights is None else {"sample_weight": weights}))
        if (tree := tree_of(fitted, table.schema)) is not None:
            n_nodes = None
        elif hasattr(fitted, "get_n_nodes"):
            n_nodes = int(fitted.get_n_nodes())
        else:  # as binary trees, one for each column of `apply`
            n_nodes = sum(2 * len(np.unique(each)) - 1 for each in _applied(fitted, X).T)
    return SklearnModel(
        schema=table.schema, tree=tree, estimator=estimator, fitted=fitted, n_nodes=n_nodes
    )


def leaves_of(model: Any, X: Any) -> np.ndarray:
    """One number for each row. In a forest, rows share one if they share a leaf in every tree."""
    leaves = _applied(model, X)
    if leaves.shape[1] == 1:
        return leaves[:, 0]
    return np.unique(leaves, axis=0, return_inverse=True)[1].ravel()


def tree_of(fitted: Any, schema: Schema) -> Tree | None:
    """Convert a scikit-learn `tree_`. Rows take the same paths."""
    if not hasattr(theirs := getattr(fitted, "tree_", None), "children_left"):
        return None
    assert theirs is not None
    inner = np.flatnonzero(theirs.children_left >= 0)
    old = np.append(0, np.column_stack([theirs.children_left, theirs.children_right])[inner])
    is_test, weights = theirs.children_left[old] >= 0, theirs.weighted_n_node_samples[old]
    attribute, level = (each[theirs.feature[old].clip(0)] for each in _indicator_columns(schema))
    nodes, values, _ = blank_tree(len(old), len(schema.target.levels) or 2)
    nodes["kind"] = np.select([~is_test, level < 0], [LEAF, CUT], SUBSET)
    nodes["arity"], nodes["child"] = 2, 1 + 2 * np.searchsorted(inner, old)
    nodes["attribute"], nodes["threshold"] = attribute, in_double(theirs.threshold[old])
    nodes["subset"], nodes["subset_size"] = np.arange(len(old)), nodes["kind"] == SUBSET
    nodes["weight"], nodes["on_missing"] = weights, HEAVIER
    nodes["missing"] = (theirs.missing_go_to_left[old] == 0) | (level >= 0)
    if schema.target.discrete:
        every_class = len(fitted.classes_) == values.shape[1]
        values[:, slice(None) if every_class else fitted.classes_] = theirs.value[old, 0]
        values *= weights[:, None]
        nodes["label"] = values.argmax(axis=1)
    else:
        values[:, 0], values[:, 1] = theirs.value[old, 0, 0], theirs.impurity[old]
    return compact(Tree(nodes, values, level.astype(np.int32)))


def _applied(model: Any, X: Any) -> np.ndarray:
    if not hasattr(model, "apply"):
        raise InputError(f"the model must have an apply method, which {type(model).__name__} lacks")
    leaves = np.asarray(model.apply(X))
    return leaves.reshape(len(leaves), -1)


def _indicator_columns(schema: Schema) -> tuple[np.ndarray, np.ndarray]:
    """Each column's attribute, and its level or else -1."""
    levels = [np.arange(len(a.levels)) if a.kind == "discrete" else [-1] for a in schema.attributes]
    return np.repeat(np.arange(len(levels)), list(map(len, levels))), np.concatenate(levels)


def _indicators(schema: Schema, cells: np.ndarray) -> np.ndarray:
    """A level's column is 0 where the row has it, so that its rows go left, as in a subset test."""
    attribute, level = _indicator_columns(schema)
    return np.where(level < 0, cells[:, attribute], cells[:, attribute] != level)
