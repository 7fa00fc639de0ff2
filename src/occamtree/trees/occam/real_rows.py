"""What the real rows, with their real labels, have to say about a tree that a lesson shaped.

They overrule a test that leaves too few of them on one side, or that divides rows which all have
one label. And they have a say in what each node predicts:

    output = (sum of its rows' labels + teacher_rows x the teacher's mean) / (rows + teacher_rows)

So a small leaf follows the teacher, and a large one its own rows.
"""

import numpy as np

from occamtree.trees.route import apply
from occamtree.trees.teaching.canonical import Canonical
from occamtree.trees.teaching.totals import label_matrix, node_totals, node_weights
from occamtree.trees.tree import LEAF, MEAN, TOLERANCE, VARIANCE, Tree, compact, with_leaves_at

_NO_VARIANCE = 1e-14  # of labels that lie within about 1 of 0


class RealRows:
    """The rows of `data` that `kept` marks."""

    def __init__(self, data: Canonical, kept: np.ndarray | slice = slice(None)) -> None:
        self._data = data
        self.cells = data.table.X[kept]
        self._labels = label_matrix(data.table)[kept]
        self._users_y = data.users_y[kept]
        self._weights = data.users_weights[kept]
        self._row_counts = data.row_counts[kept]
        self._classifies = data.table.schema.target.discrete

    def counts(self, tree: Tree) -> np.ndarray:
        """By node, how many of the user's rows reach it."""
        return node_weights(tree, apply(tree, self.cells), self._row_counts)

    def supported(self, tree: Tree, min_leaf_rows: float) -> Tree:
        """The tree without the tests that these rows overrule."""
        while True:
            leaves = apply(tree, self.cells)
            counts = node_weights(tree, leaves, self._row_counts)
            tests = np.flatnonzero(tree.nodes["kind"] != LEAF)
            left = tree.nodes["child"][tests]
            is_thin = np.minimum(counts[left], counts[left + 1]) < min_leaf_rows - TOLERANCE
            if not is_thin.any():
                return compact(with_leaves_at(tree, self._have_one_label(tree, leaves)))
            # The larger branch takes the test's place, and the other one's rows.
            nodes = tree.nodes.copy()
            larger = left + (counts[left + 1] > counts[left])
            for test, branch in zip(tests[is_thin][::-1], larger[is_thin][::-1], strict=True):
                nodes[test] = nodes[branch]
            tree = compact(tree._replace(nodes=nodes))

    def outputs(self, tree: Tree, of_teacher: np.ndarray, teacher_rows: float) -> np.ndarray:
        """By node, the module's formula, in the user's units. `of_teacher` is by node too."""
        leaves = apply(tree, self.cells)
        weights = node_weights(tree, leaves, self._weights)[:, None]
        sums = node_totals(tree, leaves, self._weights, self._labels)
        has_rows = weights > 0  # a fold's leaf may have only probes
        prior_rows = np.where(has_rows, teacher_rows, 1)
        return self._data.in_users_units((sums + prior_rows * of_teacher) / (weights + prior_rows))

    def with_true_mean(self, tree: Tree, outputs: np.ndarray) -> np.ndarray:
        """Predicted numbers, stretched until they have the target's mean. `tree` is `counted`.

        Clipping and the teacher both fall short of a long tail. The leaf furthest from that tail
        stays where it is, and the others keep their order.
        """
        is_leaf = tree.nodes["kind"] == LEAF
        of_leaves = outputs[is_leaf, 0]
        mean = np.average(of_leaves, weights=tree.nodes["weight"][is_leaf])
        true_mean = tree.values[0, MEAN]
        anchor = of_leaves.min() if true_mean > mean else of_leaves.max()
        if np.ptp(of_leaves) == 0 or mean == anchor:
            return outputs + (true_mean - mean)
        return anchor + (outputs - anchor) * ((true_mean - anchor) / (mean - anchor))

    def counted(self, tree: Tree) -> Tree:
        """The tree with these rows as its training counts. Every leaf must have some."""
        leaves = apply(tree, self.cells)
        nodes = tree.nodes.copy()
        nodes["weight"] = node_weights(tree, leaves, self._weights)
        if self._classifies:
            values = node_totals(tree, leaves, self._weights, self._labels)
            nodes["label"] = values.argmax(axis=1)
            return Tree(nodes, values, tree.subsets)

        spread = float(np.ptp(self._users_y)) or 1.0  # in these units, no square overflows
        scaled = (self._users_y - self._data.origin) / spread
        sums = node_totals(tree, leaves, self._weights, np.column_stack([scaled, scaled**2]))
        means, mean_squares = sums.T / nodes["weight"]
        values = np.empty((len(nodes), 2))
        values[:, MEAN] = self._data.origin + spread * means
        values[:, VARIANCE] = spread**2 * (mean_squares - means**2).clip(min=0)
        return Tree(nodes, values, tree.subsets)

    def _have_one_label(self, tree: Tree, leaves: np.ndarray) -> np.ndarray:
        """By node, whether the labels of its rows have no variance."""
        ones = np.ones(len(leaves))
        n_rows = node_weights(tree, leaves, ones)
        means = node_totals(tree, leaves, ones, self._labels) / n_rows[:, None]
        mean_squares = node_weights(tree, leaves, (self._labels**2).sum(axis=1)) / n_rows
        return mean_squares - (means**2).sum(axis=1) < _NO_VARIANCE
