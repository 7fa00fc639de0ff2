"""Another library's estimator as a model that the same stages and measures accept.

Such an estimator sees only numbers. An attribute with levels becomes an *indicator* column for
each level, and a class becomes its position.
"""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from occamtree import plugins
from occamtree.data.table import Schema, Table
from occamtree.errors import InputError
from occamtree.models.predictor import Predictor, one_number_per_row
from occamtree.trees.outputs import OutputRule
from occamtree.trees.tree import (
    CUT,
    HEAVIER,
    LEAF,
    MEAN,
    SUBSET,
    VARIANCE,
    Tree,
    blank_tree,
    compact,
    in_double,
)

_NO_LEVEL = -1


class _Columns(NamedTuple):
    """What each of the estimator's columns stands for."""

    attributes: np.ndarray
    levels: np.ndarray  # _NO_LEVEL where the column is the attribute itself


@dataclass(frozen=True, kw_only=True)
class SklearnModel(Predictor):
    fitted: Any
    converted: Tree | None  # its `tree_`, if it has one
    n_nodes: int | None = None  # where there is no single tree to count them in

    def predictions(self, cells: np.ndarray) -> np.ndarray:
        with plugins.blame(self.estimator):
            return np.ravel(self.fitted.predict(self._inputs(cells)))

    def leaves(self, cells: np.ndarray) -> np.ndarray:
        with plugins.blame(self.estimator):
            return leaves_of(self.fitted, self._inputs(cells))

    @property
    def is_single_tree(self) -> bool:
        return self.converted is not None

    @property
    def tree(self) -> Tree:
        if self.converted is None:
            raise InputError(f"this needs a single tree, which {self.estimator} is not")
        return self.converted

    @property
    def node_predictions(self) -> np.ndarray:
        return OutputRule(classifies=self.schema.target.discrete).predictions(self.tree)

    def get_n_nodes(self) -> int:
        return self.n_nodes or super().get_n_nodes()

    def get_depth(self) -> int:
        if hasattr(self.fitted, "get_depth"):
            return self.fitted.get_depth()
        return super().get_depth()

    def _inputs(self, cells: np.ndarray) -> Any:
        """The cells as the estimator saw them in training, with its column names if it has any."""
        X = _with_indicators(self.schema, cells)
        if hasattr(self.fitted, "feature_names_in_"):
            return pd.DataFrame(X, columns=self.fitted.feature_names_in_)
        return X


def fit_sklearn(
    estimator: str, parameters: Mapping[str, Any], table: Table, weights: np.ndarray | None = None
) -> SklearnModel:
    """Fit the class `module:object`, with a fixed seed unless the parameters give one."""
    estimator_class = plugins.load(estimator)
    X = _with_indicators(table.schema, table.X)
    with plugins.blame(estimator):
        if "random_state" in inspect.signature(estimator_class).parameters:
            parameters = {"random_state": 0, **parameters}
        fitted = estimator_class(**parameters)
        if weights is None:
            fitted.fit(X, table.y)
        else:
            fitted.fit(X, table.y, sample_weight=weights)
        tree = tree_of(fitted, table.schema)
        n_nodes = _count_nodes(fitted, X) if tree is None else None
    return SklearnModel(
        schema=table.schema, estimator=estimator, fitted=fitted, converted=tree, n_nodes=n_nodes
    )


def leaves_of(model: Any, X: Any) -> np.ndarray:
    """One number for each row. In a forest, rows share one if they share a leaf in every tree."""
    return one_number_per_row(_leaves_by_tree(model, X))


def tree_of(fitted: Any, schema: Schema) -> Tree | None:
    """Convert a scikit-learn `tree_`, so that rows take the same paths. None if there is none."""
    theirs: Any = getattr(fitted, "tree_", None)
    if not hasattr(theirs, "children_left"):
        return None
    # Our children are adjacent. So list their root, and then the two children of each test.
    their_tests = np.flatnonzero(theirs.children_left >= 0)
    their_children = np.column_stack([theirs.children_left, theirs.children_right])
    order = np.append(0, their_children[their_tests])

    is_leaf = theirs.children_left[order] < 0
    tested_column = theirs.feature[order].clip(min=0)
    columns = _columns_of(schema)
    levels = columns.levels[tested_column]
    tests_a_level = levels != _NO_LEVEL

    width = len(schema.target.levels) if schema.target.discrete else 2
    nodes, values, _ = blank_tree(len(order), width)
    nodes["kind"] = np.select([is_leaf, tests_a_level], [LEAF, SUBSET], default=CUT)
    nodes["arity"] = 2
    nodes["child"] = 1 + 2 * np.searchsorted(their_tests, order)
    nodes["attribute"] = columns.attributes[tested_column]
    nodes["threshold"] = in_double(theirs.threshold[order])  # they compare in single precision
    nodes["subset"] = np.arange(len(order))  # each node has its one level in `levels`
    nodes["subset_size"] = nodes["kind"] == SUBSET
    nodes["weight"] = theirs.weighted_n_node_samples[order]
    nodes["on_missing"] = HEAVIER
    nodes["missing"] = (theirs.missing_go_to_left[order] == 0) | tests_a_level

    if schema.target.discrete:
        has_every_class = len(fitted.classes_) == width
        classes = np.arange(width) if has_every_class else fitted.classes_
        values[:, classes] = theirs.value[order, 0] * nodes["weight"][:, None]
        nodes["label"] = values.argmax(axis=1)
    else:
        values[:, MEAN] = theirs.value[order, 0, 0]
        values[:, VARIANCE] = theirs.impurity[order]
    return compact(Tree(nodes, values, subsets=levels.astype(np.int32)))


def _count_nodes(fitted: Any, X: np.ndarray) -> int:
    """The estimator's own count, or that of binary trees with the leaves that these rows reach."""
    if hasattr(fitted, "get_n_nodes"):
        return int(fitted.get_n_nodes())
    return sum(2 * len(np.unique(leaves)) - 1 for leaves in _leaves_by_tree(fitted, X).T)


def _leaves_by_tree(model: Any, X: Any) -> np.ndarray:
    """What `apply` returns, with a column for each tree."""
    if not hasattr(model, "apply"):
        raise InputError(f"the model must have an apply method, which {type(model).__name__} lacks")
    leaves = np.asarray(model.apply(X))
    return leaves.reshape(len(leaves), -1)


def _columns_of(schema: Schema) -> _Columns:
    attributes: list[int] = []
    levels: list[int] = []
    for position, attribute in enumerate(schema.attributes):
        is_nominal = attribute.kind == "discrete"
        column_levels = range(len(attribute.levels)) if is_nominal else [_NO_LEVEL]
        attributes += [position] * len(column_levels)
        levels += column_levels
    return _Columns(np.array(attributes, int), np.array(levels, int))


def _with_indicators(schema: Schema, cells: np.ndarray) -> np.ndarray:
    """The estimator's columns.

    An indicator is 0 where the row has the level, so that those rows go left, as in a subset test.
    """
    columns = _columns_of(schema)
    repeated = cells[:, columns.attributes]
    return np.where(columns.levels == _NO_LEVEL, repeated, repeated != columns.levels)
