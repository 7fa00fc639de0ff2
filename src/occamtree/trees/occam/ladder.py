"""The final trees: one for each budget of leaves, from the lesson on all the rows."""

import numpy as np

from occamtree.trees.occam.folds import FoldTrial
from occamtree.trees.occam.loss import Loss
from occamtree.trees.occam.real_rows import RealRows
from occamtree.trees.occam.refine import Refiner
from occamtree.trees.occam.task import Task
from occamtree.trees.occam.thresholds import with_round_thresholds
from occamtree.trees.outputs import ScoredTree
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.sizes import Alternative
from occamtree.trees.teaching.canonical import Canonical
from occamtree.trees.teaching.lesson import Lesson
from occamtree.trees.tree import LEAF, Tree, compact_with_order, n_leaves, with_leaves_at


class Ladder:
    """Makes the tree for any budget by pruning a *start*, and refining the result.

    The first start is the full tree of `lesson`, and the others are those of the folds. Greedy
    growth can err, so one of those may prune better.
    """

    def __init__(
        self, data: Canonical, lesson: Lesson, task: Task, max_leaves: int, trials: list[FoldTrial]
    ) -> None:
        self._data = data
        self._task = task
        self._loss = Loss(lesson, task.relative_costs)
        self._rows = RealRows(data)

        full_trees = [task.grown(lesson), *(trial.full_tree for trial in trials)]
        full_trees = [self._supported(tree) for tree in full_trees]
        self.most_leaves = n_leaves(full_trees[0])
        self._starts = [
            Prunings(tree, self._loss.of_nodes(tree), max_leaves) for tree in full_trees
        ]
        self._refiner = Refiner(self._loss)

    def alternative(self, budget: int) -> Alternative:
        """The best tree that is found for a budget, with round thresholds and its outputs."""
        tree = self._best_tree(budget)
        tree = self._rows.counted(tree)
        tree = with_round_thresholds(tree, self._data.table.schema, self._rows.cells)
        tree, outputs = _without_idle_tests(tree, self._task.outputs(tree, self._loss, self._rows))

        if not self._data.table.schema.target.discrete:
            outputs = self._rows.with_true_mean(tree, outputs)

        rows = self._rows.counts(tree)
        weights_count_rows = np.array_equal(rows, tree.nodes["weight"])
        scored = ScoredTree(
            tree=self._data.in_users_columns(tree),
            outputs=outputs,
            rows=None if weights_count_rows else rows,
        )
        if self._task.directions is not None:  # a pruning of a monotone tree need not be monotone
            return Alternative((scored,))
        return Alternative((scored,), losses=self._loss.of_nodes(tree))

    def _best_tree(self, budget: int) -> Tree:
        """The best pruning of a full tree, refined. A size that the user named gets more effort."""
        settings = self._task.settings
        start = self._starts[0]
        if budget > settings.refined_up_to:
            return start.tree(budget)
        if budget == self._task.max_leaves:
            trees = [
                self._refined(other.tree(budget), settings.passes_at_budget)
                for other in self._starts
            ]
            return min(trees, key=self._loss.of_tree)
        # The folds' trees depend on the seed, so they are used only where they gain most.
        if budget <= settings.other_starts_up_to:
            start = min(self._starts, key=lambda prunings: prunings.least(budget))
        return self._refined(start.tree(budget), passes=1)

    def _refined(self, tree: Tree, passes: int) -> Tree:
        """A new test may leave too few real rows on one side, so each pass is checked."""
        for _ in range(passes):
            tree = self._supported(self._refiner.refined(tree))
        return tree

    def _supported(self, tree: Tree) -> Tree:
        assert self._task.min_leaf_rows is not None
        return self._rows.supported(tree, self._task.min_leaf_rows)


def _without_idle_tests(tree: Tree, outputs: np.ndarray) -> tuple[Tree, np.ndarray]:
    """The tree and its outputs, without the tests whose leaves all have the same outputs."""
    is_leaf = tree.nodes["kind"] == LEAF
    for index in np.flatnonzero(~is_leaf)[::-1]:
        left = tree.nodes["child"][index]
        if is_leaf[left] and is_leaf[left + 1] and (outputs[left] == outputs[left + 1]).all():
            is_leaf[index] = True
            outputs[index] = outputs[left]
    tree, kept = compact_with_order(with_leaves_at(tree, is_leaf))
    return tree, outputs[kept]
