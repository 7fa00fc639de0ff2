"""A model's trees with their outputs, and its other sizes, as JSON."""

import math
from itertools import pairwise

import numpy as np

from occamtree.data.table import Schema
from occamtree.models.links import LINKS
from occamtree.models.storage.arrays import Stored, packed, read_list, read_packed, require
from occamtree.models.storage.tree_json import tree_from_dict, tree_to_dict
from occamtree.trees.outputs import ScoredTree
from occamtree.trees.sizes import Alternative, Sizes
from occamtree.trees.tree import LEAF, SHARED, Tree

_ROUNDING = 1e-5  # of a sum of probabilities


def trees_to_list(trees: tuple[ScoredTree, ...]) -> list[Stored]:
    return [
        tree_to_dict(tree) | {"outputs": packed(outputs), "rows": _optional_list(rows)}
        for tree, outputs, rows in trees
    ]


def trees_from_list(stored: list[Stored], schema: Schema, link: str) -> tuple[ScoredTree, ...]:
    """Raises ValueError, KeyError or TypeError unless the trees make a model with this link."""
    n_classes = len(schema.target.levels)
    require(LINKS[link].n_classes in (None, n_classes), "the link does not fit the target")
    gives_probabilities = schema.target.discrete and LINKS[link].n_classes is None
    width = n_classes if gives_probabilities else 1

    trees = []
    for fields in stored:
        tree = tree_from_dict(fields, schema)
        outputs = read_packed(fields, "outputs", shape=(len(tree.nodes), width))
        trees.append(ScoredTree(tree, outputs, rows=_optional_by_node(fields, "rows", tree)))
    require(len(trees) > 0, "there are no trees")

    if gives_probabilities:
        require(len(trees) == 1, "probabilities cannot be added up")
        outputs = trees[0].outputs
        require(outputs >= 0, "a probability is negative")
        require(np.abs(outputs.sum(axis=1) - 1) < _ROUNDING, "probabilities do not add up")
    if len(trees) > 1:
        for scored in trees:
            tests = scored.tree.nodes[scored.tree.nodes["kind"] != LEAF]
            require(tests["on_missing"] != SHARED, "a tree of a sum shares rows")
    return tuple(trees)


def sizes_to_dict(sizes: Sizes) -> Stored:
    """JSON has no NaN, so a figure that is unknown becomes null."""
    table = {
        name: [figure if math.isfinite(figure) else None for figure in column]
        for name, column in sizes.table.items()
    }
    alternatives = [
        {"trees": trees_to_list(trees), "losses": _optional_list(losses)}
        for trees, losses in sizes.alternatives
    ]
    ceiling = {name: figure for name, figure in sizes.ceiling.items() if math.isfinite(figure)}
    return {
        "table": table,
        "alternatives": alternatives,
        "ceiling": ceiling,
        "why_no_test": sizes.why_no_test,
    }


def sizes_from_dict(stored: Stored, schema: Schema, link: str) -> Sizes:
    """Rebuild a model's `Sizes` from a file's content, refusing any that are malformed."""
    alternatives = [_alternative(fields, schema, link) for fields in stored["alternatives"]]
    n_tests = [alternative.n_tests for alternative in alternatives]
    are_rising = all(smaller < larger for smaller, larger in pairwise(n_tests))
    require(n_tests[:1] == [0] and are_rising, "the sizes are out of order")

    columns = dict(stored["table"])
    require(len(columns) > 0, "the sizes are malformed")
    size_name, *figure_names = columns
    n_sizes = len(columns[size_name])
    table = {size_name: read_list(columns, size_name, int, size=n_sizes).tolist()}
    for name in figure_names:
        figures = np.array(columns[name], float)
        require(figures.shape == (n_sizes,), f"{name} has the wrong length")
        table[name] = figures.tolist()
    ceiling = {name: float(figure) for name, figure in dict(stored["ceiling"]).items()}
    return Sizes(table, alternatives, ceiling, why_no_test=str(stored["why_no_test"]))


def _alternative(stored: Stored, schema: Schema, link: str) -> Alternative:
    trees = trees_from_list(stored["trees"], schema, link)
    tree = trees[0].tree
    losses = _optional_by_node(stored, "losses", tree)
    if losses is not None:  # the pruner will walk it
        require(len(trees) == 1, "a sum of trees cannot be pruned")
        require(tree.nodes["arity"] <= 2, "a tree of the sizes is not binary")
        require(tree.nodes["weight"] > 0, "a tree of the sizes has an empty leaf")
    return Alternative(trees, losses)


def _optional_list(array: np.ndarray | None) -> list[float] | None:
    return None if array is None else array.tolist()


def _optional_by_node(stored: Stored, name: str, tree: Tree) -> np.ndarray | None:
    if stored[name] is None:
        return None
    return read_list(stored, name, float, size=len(tree.nodes))
