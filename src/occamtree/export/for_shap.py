"""A binary tree in the form that `shap.TreeExplainer` takes.

SHAP knows only cuts. So each distinct test of levels gets an *indicator* column, which is 0 for
the rows of its first branch and 1 for the others, and the test becomes a cut of that column.
"""

from typing import Any

import numpy as np
import pandas as pd

from occamtree.errors import InputError
from occamtree.export.wording import Wording
from occamtree.models.model import Model
from occamtree.trees.conditions import Condition
from occamtree.trees.tree import CUT, LEAF

# What a leaf has in scikit-learn's arrays, which SHAP follows.
_NO_CHILD = -1
_NO_FEATURE = -2

_INDICATOR_THRESHOLD = 0.5


def for_shap(model: Model, X: Any) -> tuple[dict[str, Any], pd.DataFrame]:
    """Return the tree for SHAP, and the rows as numbers with the indicator columns that it cuts."""
    nodes = model.tree.nodes
    cells = model.encode(X)
    _check_shap_can_follow(model, cells)

    names = [attribute.name for attribute in model.schema.attributes]
    columns = list(cells.T)
    features = nodes["attribute"].copy()
    thresholds = nodes["threshold"].copy()
    wording = Wording(model)
    for condition, tests in _tests_of_levels(wording).items():
        features[tests] = len(columns)
        thresholds[tests] = _INDICATOR_THRESHOLD
        names.append(f"not {wording.condition(condition)}")
        columns.append(_indicator(condition, cells))

    is_test = nodes["kind"] != LEAF
    tree = {
        "children_left": np.where(is_test, nodes["child"], _NO_CHILD),
        "children_right": np.where(is_test, nodes["child"] + 1, _NO_CHILD),
        "children_default": np.where(is_test, nodes["child"] + nodes["missing"], _NO_CHILD),
        "features": np.where(is_test, features, _NO_FEATURE),
        "thresholds": thresholds,
        "values": model.node_expected.copy(),
        "node_sample_weight": nodes["weight"].copy(),
    }
    return {"trees": [tree]}, pd.DataFrame(np.column_stack(columns), columns=names)


def _check_shap_can_follow(model: Model, cells: np.ndarray) -> None:
    """Raise an InputError if SHAP has no way to express the tree, or the paths of these rows."""
    nodes = model.tree.nodes
    is_binary = (nodes["arity"] <= 2).all()
    has_rows_everywhere = nodes["weight"].all()
    if not is_binary or not has_rows_everywhere:
        raise InputError(
            "SHAP needs a binary tree with rows in every leaf, such as Occam's or CART's"
        )
    if model.routers[0].is_shared(cells).any():
        raise InputError("SHAP cannot share a row with a missing value among the branches")


def _tests_of_levels(wording: Wording) -> dict[Condition, list[int]]:
    """Return the nodes that test levels, grouped by their first branch's condition."""
    kinds = wording.tree.nodes["kind"]
    tests: dict[Condition, list[int]] = {}
    for node in np.flatnonzero((kinds != LEAF) & (kinds != CUT)).tolist():
        _, condition = wording.children(node)[0]
        # SHAP routes missing values itself, so tests that differ only in that share a column.
        for_known_values = condition._replace(missing=False)
        tests.setdefault(for_known_values, []).append(node)
    return tests


def _indicator(condition: Condition, cells: np.ndarray) -> np.ndarray:
    """Return for each row 0 if it has one of the condition's levels, 1 if another, or else NaN."""
    values = cells[:, condition.attribute]
    has_other_level = ~np.isin(values, list(condition.levels))
    return np.where(np.isnan(values), np.nan, has_other_level)
