"""A binary tree in the form that `shap.TreeExplainer` takes."""

from typing import Any

import numpy as np
import pandas as pd

from occamtree.errors import InputError
from occamtree.export.wording import Wording
from occamtree.models.model import Model
from occamtree.trees.tree import CUT, LEAF


def for_shap(model: Model, X: Any) -> tuple[dict[str, Any], pd.DataFrame]:
    """SHAP knows only cuts, so each test of levels gets a column that is 0 for its first branch."""
    nodes, cells, wording = model.tree.nodes, model.encode(X), Wording(model)
    if (nodes["arity"] > 2).any() or not nodes["weight"].all():
        raise InputError(
            "SHAP needs a binary tree with rows in every leaf, such as Occam's or CART's"
        )
    if model.routers[0].is_shared(cells).any():
        raise InputError("SHAP cannot share a row with a missing value among the branches")
    names, columns = [each.name for each in model.schema.attributes], list(cells.T)
    features, thresholds = nodes["attribute"].copy(), nodes["threshold"].copy()
    tests, places = nodes["kind"] != LEAF, {}
    for node in np.flatnonzero(tests & (nodes["kind"] != CUT)).tolist():
        condition = wording.children(node)[0][1]._replace(missing=False)
        if condition not in places:
            places[condition], values = len(names), cells[:, condition.attribute]
            columns.append(
                np.where(np.isnan(values), np.nan, ~np.isin(values, [*condition.levels]))
            )
            names.append(f"not {wording.condition(condition)}")
        features[node], thresholds[node] = places[condition], 0.5
    values = model.node_expected
    tree = {
        "children_left": np.where(tests, nodes["child"], -1),
        "children_right": np.where(tests, nodes["child"] + 1, -1),
        "children_default": np.where(tests, nodes["child"] + nodes["missing"], -1),
        "features": np.where(tests, features, -2),
        "thresholds": thresholds,
        "values": values.copy(),
        "node_sample_weight": nodes["weight"].copy(),
    }
    return {"trees": [tree]}, pd.DataFrame(np.column_stack(columns), columns=names)
