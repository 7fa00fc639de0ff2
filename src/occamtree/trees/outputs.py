"""A node's *outputs*: what it says of a row, as class probabilities or as one number.

The plain learners derive them from the training counts. A leaf's raw frequencies would often be
0 or 1, so they are *shrunk*: the node gets `smoothing` further rows, spread as a prior says.

    prior          = 0.7 x the parent's probabilities + 0.3 x the root's
    probabilities  = (class weights + smoothing x prior) / (weight + smoothing)

A node's probabilities thus depend on its ancestors alone, and pruning below it changes nothing.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, kernel
from occamtree.trees.decision import ROUNDING, decisions
from occamtree.trees.tree import MEAN, Tree, classes_of

_ROOT_SHARE = 0.3  # of the prior, so that no class fades away along a deep path
_LEAD = 1e-9  # by which `led_by` puts a class ahead


class ScoredTree(NamedTuple):
    """A tree with its outputs. A model is one or more of these, and their outputs add up."""

    tree: Tree
    outputs: np.ndarray  # by node; a column for each class, or a single column
    rows: np.ndarray | None = None  # by leaf, the training rows, if the weights do not count them


class OutputRule(NamedTuple):
    """How a plain learner gets from a tree's training counts to its outputs and predictions."""

    classifies: bool
    smoothing: float = 0.0
    costs: np.ndarray | None = None  # by true and predicted class, unless all mistakes are alike

    def scored(self, tree: Tree) -> ScoredTree:
        return ScoredTree(tree, self.outputs(tree))

    def outputs(self, tree: Tree) -> np.ndarray:
        """By node of a compact tree, the class probabilities or the mean."""
        if not self.classifies:
            return tree.values[:, [MEAN]]
        if not self.smoothing:
            return frequencies(tree)
        probabilities = shrunk(tree, self.smoothing)
        if self.costs is None:  # smoothing alone must not change the class, which is C4.5's
            return led_by(probabilities, majorities(tree))
        return probabilities

    def predictions(self, tree: Tree) -> np.ndarray:
        """By node, the class or number that it would predict as a leaf."""
        if not self.classifies:
            return tree.values[:, MEAN]
        if self.costs is None:  # the outputs are made to decide so, and need not be worked out
            return majorities(tree)
        return decisions(self.outputs(tree), self.costs)

    def mistakes(self, tree: Tree) -> np.ndarray:
        """By node, what its prediction would cost on its training rows, or their wrong weight."""
        predictions = self.predictions(tree)
        if self.costs is None:
            return tree.nodes["weight"] - tree.values[np.arange(len(predictions)), predictions]
        return (tree.values * self.costs.T[predictions]).sum(axis=1)


def majorities(tree: Tree) -> np.ndarray:
    """By node, the commonest class of its training rows."""
    return classes_of(tree, np.arange(len(tree.nodes)))


def counts_and_totals(tree: Tree) -> tuple[np.ndarray, np.ndarray]:
    """By node, the class weights and their sum. An empty node counts one row of its label."""
    counts = tree.values.copy()
    totals = tree.nodes["weight"].copy()
    empty = np.flatnonzero(totals <= 0)
    counts[empty, tree.nodes["label"][empty]] = 1.0
    totals[empty] = 1.0
    return counts, totals


def frequencies(tree: Tree) -> np.ndarray:
    """By node, each class's share of its training rows."""
    counts, totals = counts_and_totals(tree)
    return (counts / totals[:, None]).clip(max=1)


def shrunk(tree: Tree, smoothing: float) -> np.ndarray:
    """By node of a compact tree, the probabilities of the module's formula."""
    probabilities = np.empty_like(tree.values)
    probabilities[0] = tree.values[0] / tree.nodes["weight"][0]
    _shrink_below_root(tree, float(smoothing), probabilities)
    probabilities /= probabilities.sum(axis=1, keepdims=True)  # mends the rounding
    return probabilities


@inline
def shrink(
    class_weights: np.ndarray,
    weight: float,
    smoothing: float,
    of_parent: np.ndarray,
    of_root: np.ndarray,
    probabilities: np.ndarray,
) -> None:
    """Fill in one node's `probabilities`, from its counts and its parent's and the root's."""
    for label in range(len(probabilities)):
        prior = (1 - _ROOT_SHARE) * of_parent[label] + _ROOT_SHARE * of_root[label]
        probabilities[label] = (class_weights[label] + smoothing * prior) / (weight + smoothing)


@kernel
def _shrink_below_root(tree: Tree, smoothing: float, probabilities: np.ndarray) -> None:
    """Fill in `probabilities` for all nodes but the root. Parents come first, as children need."""
    for parent in range(len(tree.nodes)):
        node = tree.nodes[parent]
        for child in range(node.child, node.child + node.arity):
            shrink(
                class_weights=tree.values[child],
                weight=tree.nodes[child].weight,
                smoothing=smoothing,
                of_parent=probabilities[parent],
                of_root=probabilities[0],
                probabilities=probabilities[child],
            )


def led_by(probabilities: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Move each row toward certainty of its class, just until that class leads. Works in place."""
    is_rivalled = np.zeros(len(classes), bool)
    _mark_rivalled(probabilities, classes, is_rivalled)
    rows = np.flatnonzero(is_rivalled)
    if len(rows):
        gaps = probabilities[rows].max(axis=1) - probabilities[rows, classes[rows]] + _LEAD
        probabilities[rows, classes[rows]] += gaps
        probabilities[rows] /= 1 + gaps[:, None]
    return probabilities


@kernel
def _mark_rivalled(probabilities: np.ndarray, classes: np.ndarray, marks: np.ndarray) -> None:
    """Mark the rows in which another class is likelier, or comes first and ties."""
    for row in range(len(classes)):
        of_class = probabilities[row, classes[row]]
        for label in range(probabilities.shape[1]):
            margin = ROUNDING if label < classes[row] else 0.0
            marks[row] |= probabilities[row, label] > of_class - margin
