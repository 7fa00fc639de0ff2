"""A tree as JSON, and the checks that stand between a file and compiled code."""

from typing import Any

import numpy as np

from occamtree.data.table import Schema
from occamtree.trees.occam.sizes import Rung, Sizes
from occamtree.trees.tree import (
    ANY_VALUE,
    CUT,
    HEAVIER,
    LEAF,
    LEARNED,
    LEVELS,
    NODE,
    SHARED,
    SUBSET,
    Tree,
)

_KINDS = {"leaf": LEAF, "cut": CUT, "levels": LEVELS, "subset": SUBSET}
_STORED = (
    "attribute",
    "threshold",
    "subset_size",
    "label",
    "grafted",
    "on_missing",
    "missing",
    "weight",
)


def tree_to_dict(tree: Tree) -> dict[str, Any]:
    """Columns over the nodes in breadth-first order, which implies every link between them."""
    return {
        "kind": np.array(list(_KINDS))[tree.nodes["kind"]].tolist(),
        **{field: tree.nodes[field].tolist() for field in _STORED},
        "values": tree.values.ravel().tolist(),
        "subsets": tree.subsets.tolist(),
    }


def tree_from_dict(stored: dict[str, Any], schema: Schema) -> Tree:
    """Raises ValueError, KeyError or TypeError unless the tree is sound and fits the schema."""
    nodes = np.zeros(len(stored["kind"]), NODE)
    nodes["kind"] = [_KINDS[kind] for kind in stored["kind"]]
    for field in _STORED:
        nodes[field] = _column(stored, field, NODE[field], len(nodes))
    n_classes = len(schema.target.levels)
    width = n_classes if schema.target.discrete else 2
    values = _column(stored, "values", np.dtype(float), len(nodes) * width).reshape(-1, width)
    subsets = _column(stored, "subsets", np.dtype(np.int32), int(nodes["subset_size"].sum()))
    tree = Tree(nodes, values, subsets)
    _link(tree, schema)
    _require((nodes["label"] >= 0) & (nodes["label"] < max(n_classes, 1)), "a class is unknown")
    _check_weights(tree, schema.target.discrete)
    return tree


def sizes_to_dict(sizes: Sizes) -> dict[str, Any]:
    return {
        "leaves": sizes.leaves,
        "errors": [None if error != error else error for error in sizes.errors],
        "rungs": [rung._asdict() | {"tree": tree_to_dict(rung.tree)} for rung in sizes.rungs],
    }


def sizes_from_dict(stored: dict[str, Any], schema: Schema) -> Sizes:
    rungs = []
    for each in stored["rungs"]:
        tree = tree_from_dict(each["tree"], schema)
        _require(tree.nodes["kind"] != LEVELS, "a tree of the sizes is not binary")
        _require(tree.nodes["weight"] > 0, "a tree of the sizes has an empty leaf")
        rungs.append(Rung(tree, by_node(each, "losses", tree), by_node(each, "rows", tree)))
    errors = np.array(stored["errors"], float)
    _require(len(rungs) and errors.ndim == 1, "the sizes are malformed")
    leaves = _column(stored, "leaves", np.dtype(int), len(errors))
    return Sizes(leaves.tolist(), errors.tolist(), rungs)


def by_node(stored: dict[str, Any], name: str, tree: Tree) -> np.ndarray:
    return _column(stored, name, np.dtype(float), len(tree.nodes))


def _column(stored: dict[str, Any], name: str, dtype: np.dtype, size: int) -> np.ndarray:
    given = np.array(stored[name])
    _require(given.shape == (size,), f"{name} has the wrong length")
    _require(given.dtype.kind in "bif" and np.isfinite(given), f"{name} must hold numbers")
    _require(np.abs(given * 1.0) < 2**31 if dtype.kind != "f" else True, f"{name} is out of range")
    _require(given.astype(dtype) == given, f"{name} is out of range")
    return given.astype(dtype)


def _link(tree: Tree, schema: Schema) -> None:
    nodes, level_counts = tree.nodes, schema.level_counts
    kind, attribute, sizes = nodes["kind"], nodes["attribute"], nodes["subset_size"]
    _require(len(nodes) > 0, "there are no nodes")
    _require((attribute >= 0) & (attribute < len(level_counts)), "an attribute is unknown")
    levels, is_test = level_counts[attribute], kind != LEAF
    _require(
        np.where(kind == CUT, ~schema.nominal[attribute], levels > (kind == LEVELS))[is_test],
        "a test misfits its attribute",
    )
    arity = np.select([kind == LEVELS, is_test], [levels + (nodes["on_missing"] != SHARED), 2])
    _require(np.isin(nodes["on_missing"], [SHARED, HEAVIER, LEARNED]), "on_missing is unknown")
    _require(((nodes["missing"] >= 0) & (nodes["missing"] < arity))[is_test], "a branch is unknown")
    names = np.array([len(each.levels) or np.inf for each in schema.attributes])[attribute]
    named = (nodes["threshold"] >= 0) & (nodes["threshold"] < names) | (names == np.inf)
    _require((named | (nodes["threshold"] == ANY_VALUE))[kind == CUT], "a cut names no level")
    _require(arity.sum() == len(nodes) - 1, "the branches do not match the nodes")
    child = 1 + arity.cumsum() - arity
    _require((child > np.arange(len(nodes)))[is_test], "a node is its own ancestor")
    nodes["arity"], nodes["child"] = arity, child * is_test
    _require(np.where(kind == SUBSET, sizes > 0, sizes == 0), "a subset has the wrong size")
    nodes["subset"] = (sizes.cumsum() - sizes) * (kind == SUBSET)
    owner = np.repeat(np.arange(len(nodes)), sizes)
    _require((tree.subsets >= 0) & (tree.subsets < levels[owner]), "a level is unknown")
    _require((np.diff(tree.subsets) > 0) | (np.diff(owner) > 0), "a subset is out of order")


def _check_weights(tree: Tree, classifies: bool) -> None:
    """Weights must add up, or probabilities would not."""
    nodes, weights = tree.nodes, tree.nodes["weight"]
    _require(weights[0] > 0 and (weights >= 0) & (weights < 1e200), "a weight is out of range")
    above, is_test = np.repeat(np.arange(len(nodes)), nodes["arity"]), nodes["kind"] != LEAF
    below = np.bincount(above, weights[1:], len(nodes))
    _require(np.isclose(below, weights, 1e-6, 0)[is_test], "branch weights do not add up")
    grafted = nodes["grafted"]
    kept = np.bincount(above, ~grafted[1:], len(nodes))
    _require(~grafted | (~is_test & (weights == 0)), "a grafted leaf has rows")
    _require((kept == 1)[is_test & (weights == 0)], "a test has no rows")
    if classifies:
        _require((tree.values >= 0) & (tree.values < 1e200), "a class weight is out of range")
        _require(np.isclose(tree.values.sum(1), weights, 1e-6, 0), "class weights do not add up")


def _require(condition: Any, otherwise: str) -> None:
    if not np.all(condition):
        raise ValueError(otherwise)
