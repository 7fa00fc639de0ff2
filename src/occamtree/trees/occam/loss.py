"""The loss by which the tree is pruned and refined.

For classes it is the error rate, or the cost of the decisions, plus the log loss. The first makes
few mistakes. The second rewards a test that sorts the rows even if no decision changes, as with a
rare class. For a number it is the squared error.

Either is a dot product of a row's *terms* and its leaf's *prices*:

    classes   terms: the row's soft label     prices: the leaf's loss if each class is true
    number    terms: t, 1, t²                 prices: -2m, m², 1, for a leaf that predicts m

So a node's loss as a leaf is the dot product of its prices and the sum of its rows' terms.
"""

import numpy as np

from occamtree.trees.decision import decisions
from occamtree.trees.route import apply
from occamtree.trees.teaching.lesson import Lesson, log_losses
from occamtree.trees.teaching.totals import node_totals
from occamtree.trees.tree import LEAF, Tree


class Loss:
    """How far a tree is from a lesson, if each node predicts the mean of its soft labels."""

    def __init__(self, lesson: Lesson, costs: np.ndarray | None) -> None:
        self.lesson = lesson
        self._classifies = lesson.schema.target.discrete
        self._costs = costs
        self._terms = self.terms(lesson.soft_labels)

    def terms(self, labels: np.ndarray) -> np.ndarray:
        """The terms of rows with these soft labels, or with this `label_matrix`."""
        if self._classifies:
            return labels
        return np.hstack([labels, np.ones_like(labels), labels**2])

    def prices(self, expected: np.ndarray) -> np.ndarray:
        """The prices of leaves with these probabilities, or these predicted numbers."""
        if not self._classifies:
            return np.hstack([-2 * expected, expected**2, np.ones_like(expected)])
        decided = decisions(expected, self._costs)
        if self._costs is None:
            mistakes = decided[:, None] != np.arange(expected.shape[1])
        else:
            mistakes = self._costs.T[decided]
        # The log loss grows with the number of classes, and must not drown the mistakes.
        return mistakes + log_losses(expected) / np.log2(max(expected.shape[1], 2))

    def node_means(self, tree: Tree) -> np.ndarray:
        """By node, the mean of its rows' soft labels."""
        return self._means(self._totals(tree))

    def teachers_means(self, tree: Tree) -> np.ndarray:
        """By node, what the teacher expects of the rows that will come.

        Probes steady the class of a small leaf. But they lie nearer the table's centre than real
        rows do, and would pull a predicted number there, so then they count for next to nothing.
        """
        if self._classifies:
            return self.node_means(tree)
        lesson = self.lesson
        weights = np.where(lesson.row_counts > 0, lesson.weights, 1e-9)
        return self._means(node_totals(tree, apply(tree, lesson.cells), weights, self._terms))

    def of_nodes(self, tree: Tree) -> np.ndarray:
        """Each node's loss as a leaf."""
        totals = self._totals(tree)
        return (totals * self.prices(self._means(totals))).sum(axis=1)

    def of_tree(self, tree: Tree) -> float:
        return float(self.of_nodes(tree)[tree.nodes["kind"] == LEAF].sum())

    def of_rows(self, prices: np.ndarray) -> np.ndarray:
        """The weighted loss of each row of the lesson, given a row of prices for each."""
        return self.lesson.weights * np.einsum("rk,rk->r", self._terms, prices)

    def of_predictions(self, expected: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The loss of each of some other rows, given its prediction and its `label_matrix`."""
        return (self.terms(labels) * self.prices(expected)).sum(axis=1)

    def _totals(self, tree: Tree) -> np.ndarray:
        return node_totals(tree, apply(tree, self.lesson.cells), self.lesson.weights, self._terms)

    def _means(self, totals: np.ndarray) -> np.ndarray:
        sums = totals if self._classifies else totals[:, [0]]
        weights = totals.sum(axis=1) if self._classifies else totals[:, 1]
        return sums / np.where(weights > 0, weights, 1)[:, None]
