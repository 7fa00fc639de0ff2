"""A tree as JSON, and the checks that stand between a file and compiled code.

Each field is a list over the nodes in breadth-first order, which implies every link between them.
Compiled code does not check an index, so everything that it will use as one is checked here.
"""

import numpy as np

from occamtree.data.table import Schema
from occamtree.models.storage.arrays import Stored, read_list, require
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
    parents,
)

_KINDS = {"leaf": LEAF, "cut": CUT, "levels": LEVELS, "subset": SUBSET}
_FIELDS = (
    "attribute",
    "threshold",
    "subset_size",
    "label",
    "grafted",
    "on_missing",
    "missing",
    "weight",
)
_HEAVIEST = 1e200  # sums of such weights stay finite
_ROUNDING = 1e-6  # of a sum of weights, as a share of it


def tree_to_dict(tree: Tree) -> Stored:
    kind_names = np.array(list(_KINDS))
    return {
        "kind": kind_names[tree.nodes["kind"]].tolist(),
        **{field: tree.nodes[field].tolist() for field in _FIELDS},
        "values": tree.values.ravel().tolist(),
        "subsets": tree.subsets.tolist(),
    }


def tree_from_dict(stored: Stored, schema: Schema) -> Tree:
    """Raises ValueError, KeyError or TypeError unless the tree is sound and fits the schema."""
    n_nodes = len(stored["kind"])
    require(n_nodes > 0, "there are no nodes")
    nodes = np.zeros(n_nodes, NODE)
    nodes["kind"] = [_KINDS[kind] for kind in stored["kind"]]
    for field in _FIELDS:
        nodes[field] = read_list(stored, field, NODE[field], size=n_nodes)
    n_classes = len(schema.target.levels)
    width = n_classes if schema.target.discrete else 2
    values = read_list(stored, "values", float, size=n_nodes * width).reshape(-1, width)
    subsets = read_list(stored, "subsets", np.int32, size=int(nodes["subset_size"].sum()))
    tree = Tree(nodes, values, subsets)

    _check_tests(nodes, schema)
    _link_children(nodes, schema)
    _link_subsets(tree, schema)
    require((nodes["label"] >= 0) & (nodes["label"] < max(n_classes, 1)), "a class is unknown")
    _check_weights(tree)
    if schema.target.discrete:
        _check_class_weights(tree)
    return tree


def _check_tests(nodes: np.ndarray, schema: Schema) -> None:
    """Each test must be of a kind that its attribute can have."""
    kind = nodes["kind"]
    attribute = nodes["attribute"]
    require((attribute >= 0) & (attribute < len(schema.attributes)), "an attribute is unknown")
    require(np.isin(nodes["on_missing"], [SHARED, HEAVIER, LEARNED]), "on_missing is unknown")

    misfit = "a test misfits its attribute"
    require(~schema.nominal[attribute[kind == CUT]], misfit)
    require(schema.level_counts[attribute[kind == LEVELS]] >= 2, misfit)
    require(schema.level_counts[attribute[kind == SUBSET]] >= 1, misfit)

    n_levels = np.array([len(column.levels) for column in schema.attributes])[attribute]
    threshold = nodes["threshold"]
    cuts_ordered_levels = (kind == CUT) & (n_levels > 0) & (threshold != ANY_VALUE)
    names_a_level = (threshold >= 0) & (threshold < n_levels)
    require(names_a_level[cuts_ordered_levels], "a cut names no level")


def _link_children(nodes: np.ndarray, schema: Schema) -> None:
    """Fill in each test's `arity` and first `child`, which must make the nodes one tree."""
    is_test = nodes["kind"] != LEAF
    has_branch_for_missing = nodes["on_missing"] != SHARED
    one_for_each_level = schema.level_counts[nodes["attribute"]] + has_branch_for_missing
    arity = np.select([nodes["kind"] == LEVELS, is_test], [one_for_each_level, 2], default=0)
    is_a_branch = (nodes["missing"] >= 0) & (nodes["missing"] < arity)
    require(is_a_branch[is_test], "a branch is unknown")
    require(arity.sum() == len(nodes) - 1, "the branches do not match the nodes")

    first_child = 1 + arity.cumsum() - arity
    comes_later = first_child > np.arange(len(nodes))
    require(comes_later[is_test], "a node is its own ancestor")
    nodes["arity"] = arity
    nodes["child"] = np.where(is_test, first_child, 0)


def _link_subsets(tree: Tree, schema: Schema) -> None:
    """Fill in where each subset test's levels start. They must be known, and rise."""
    nodes = tree.nodes
    sizes = nodes["subset_size"]
    has_subset = nodes["kind"] == SUBSET
    require(np.where(has_subset, sizes > 0, sizes == 0), "a subset has the wrong size")
    nodes["subset"] = np.where(has_subset, sizes.cumsum() - sizes, 0)

    owner = np.repeat(np.arange(len(nodes)), sizes)
    n_levels = schema.level_counts[nodes["attribute"][owner]]
    require((tree.subsets >= 0) & (tree.subsets < n_levels), "a level is unknown")
    starts_a_subset = np.diff(owner) > 0
    require((np.diff(tree.subsets) > 0) | starts_a_subset, "a subset is out of order")


def _check_weights(tree: Tree) -> None:
    """Each test's branches must share its weight, or a shared row's parts would not add up."""
    weights = tree.nodes["weight"]
    is_test = tree.nodes["kind"] != LEAF
    parent_of = parents(tree)[1:]
    require(weights[0] > 0 and (weights >= 0) & (weights < _HEAVIEST), "a weight is out of range")
    in_children = np.bincount(parent_of, weights=weights[1:], minlength=len(weights))
    adds_up = np.isclose(in_children, weights, rtol=_ROUNDING, atol=0)
    require(adds_up[is_test], "branch weights do not add up")

    grafted = tree.nodes["grafted"]
    is_empty = weights == 0
    require((is_empty & ~is_test)[grafted], "a grafted leaf has rows")
    # Only grafting on an empty leaf makes an empty test, and that leaf is then its one old child.
    n_old_children = np.bincount(parent_of, weights=~grafted[1:], minlength=len(weights))
    require(n_old_children[is_test & is_empty] == 1, "a test has no rows")


def _check_class_weights(tree: Tree) -> None:
    require((tree.values >= 0) & (tree.values < _HEAVIEST), "a class weight is out of range")
    adds_up = np.isclose(tree.values.sum(axis=1), tree.nodes["weight"], rtol=_ROUNDING, atol=0)
    require(adds_up, "class weights do not add up")
