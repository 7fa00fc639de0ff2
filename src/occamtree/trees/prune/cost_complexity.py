"""CART's pruning: cut the weakest link, again and again.

A tree's cost is the impurity of its leaves, plus a price `alpha` for each leaf. A test's *link* is
the price at which its subtree stops paying:

    link = (its impurity as a leaf - the impurity of its leaves) / (its leaves - 1)

Making a leaf of the test with the weakest link, until only the root is left, passes through the
cheapest tree for every price. That sequence is the *pruning path*.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, kernel
from occamtree.trees.tree import LEAF, Tree, compact, parents, with_leaves_at


class PruningPath(NamedTuple):
    alphas: np.ndarray  # the price of a leaf at which each step pays off; it starts at 0
    impurities: np.ndarray  # of all leaves together, after each step
    leaf_from: np.ndarray  # by node, the alpha from which it is a leaf or gone


class _Subtrees(NamedTuple):
    """By node, figures of its subtree as pruned so far."""

    impurity_as_leaf: np.ndarray
    impurity: np.ndarray  # of its leaves
    n_leaves: np.ndarray
    link: np.ndarray
    weakest_link: np.ndarray  # of all its tests


def pruning_path(tree: Tree, impurities: np.ndarray) -> PruningPath:
    """The path of a compact tree, whose nodes have these impurities per unit of weight."""
    weights = tree.nodes["weight"]
    n_nodes = len(tree.nodes)
    subtrees = _Subtrees(
        impurity_as_leaf=impurities * (weights / weights[0]),
        impurity=np.empty(n_nodes),
        n_leaves=np.empty(n_nodes),
        link=np.empty(n_nodes),
        weakest_link=np.empty(n_nodes),
    )
    path = PruningPath(
        alphas=np.empty(n_nodes),
        impurities=np.empty(n_nodes),
        leaf_from=np.where(tree.nodes["kind"] == LEAF, -np.inf, np.inf),
    )
    n_steps = _cut_weakest_links(tree.nodes, parents(tree), subtrees, path)
    return path._replace(alphas=path.alphas[:n_steps], impurities=path.impurities[:n_steps])


def prune_at(tree: Tree, path: PruningPath, alpha: float) -> Tree:
    """The cheapest tree when a leaf costs `alpha`."""
    return compact(with_leaves_at(tree, path.leaf_from <= alpha))


@kernel
def _cut_weakest_links(
    nodes: np.ndarray, parent_of: np.ndarray, subtrees: _Subtrees, path: PruningPath
) -> int:
    """Fill in the path, and return its number of steps."""
    for index in range(len(nodes) - 1, -1, -1):
        _refresh(nodes, subtrees, path, index)
    path.alphas[0] = 0.0
    path.impurities[0] = subtrees.impurity[0]
    n_steps = 1

    while subtrees.n_leaves[0] > 1:
        # Descend to the weakest link, through the child whose subtree has it.
        weakest_link = subtrees.weakest_link[0]
        index = 0
        while subtrees.link[index] > weakest_link:
            index = nodes[index].child
            while subtrees.weakest_link[index] > weakest_link:
                index += 1
        alpha = max(weakest_link, path.alphas[n_steps - 1])  # rounding must not make it fall
        path.leaf_from[index] = alpha
        while index >= 0:
            _refresh(nodes, subtrees, path, index)
            index = parent_of[index]
        path.alphas[n_steps] = alpha
        path.impurities[n_steps] = subtrees.impurity[0]
        n_steps += 1

    for index in range(1, len(nodes)):  # a node goes when its parent becomes a leaf
        path.leaf_from[index] = min(path.leaf_from[index], path.leaf_from[parent_of[index]])
    return n_steps


@inline
def _refresh(nodes: np.ndarray, subtrees: _Subtrees, path: PruningPath, index: int) -> None:
    """Work out one node's figures from its children's."""
    impurity_as_leaf, impurity, n_leaves, link, weakest_link = subtrees
    weakest_link[index] = np.inf
    is_leaf = path.leaf_from[index] < np.inf
    if is_leaf:
        impurity[index] = impurity_as_leaf[index]
        n_leaves[index] = 1
        link[index] = np.inf
        return
    impurity[index] = 0.0
    n_leaves[index] = 0
    for child in range(nodes[index].child, nodes[index].child + nodes[index].arity):
        impurity[index] += impurity[child]
        n_leaves[index] += n_leaves[child]
        weakest_link[index] = min(weakest_link[index], weakest_link[child])
    link[index] = (impurity_as_leaf[index] - impurity[index]) / (n_leaves[index] - 1)
    weakest_link[index] = min(weakest_link[index], link[index])
