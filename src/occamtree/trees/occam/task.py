"""What the user asks of an Occam tree, and the steps that honour it in every tree of the search."""

import sys
from dataclasses import dataclass

import numpy as np

from occamtree.trees.monotone import monotone_values
from occamtree.trees.occam.loss import Loss
from occamtree.trees.occam.real_rows import RealRows
from occamtree.trees.occam.student import grow_student
from occamtree.trees.route import apply
from occamtree.trees.teaching.lesson import Lesson, Teacher
from occamtree.trees.teaching.settings import Settings
from occamtree.trees.teaching.totals import node_weights
from occamtree.trees.tree import Tree


@dataclass(frozen=True, kw_only=True)
class Task:
    max_leaves: int | None = None
    min_leaf_rows: float | None = None  # None: as many as the table can spare
    max_depth: int = sys.maxsize
    directions: np.ndarray | None = None  # by attribute, 1 or -1 if the output must rise or fall
    costs: np.ndarray | None = None  # as the user gave them
    relative_costs: np.ndarray | None = None  # as decisions use them
    teacher: Teacher | None = None
    teacher_rows: float | None = None  # None: the more, the noisier the labels
    part_counts: bool = False  # see `canonical`
    seed: int = 0
    n_jobs: int | None = None
    settings: Settings = Settings()

    def grown(self, lesson: Lesson, by_gini: bool = False) -> Tree:
        """A full tree on the lesson, within the limits."""
        assert self.min_leaf_rows is not None
        return grow_student(lesson, self.min_leaf_rows, self.max_depth, self.n_jobs, by_gini)

    def free_outputs(self, tree: Tree, loss: Loss, rows: RealRows) -> np.ndarray:
        """By node, the blend of the teacher and the real rows."""
        assert self.teacher_rows is not None
        return rows.outputs(tree, loss.teachers_means(tree), self.teacher_rows)

    def outputs(self, tree: Tree, loss: Loss, rows: RealRows) -> np.ndarray:
        """By node, what the tree predicts: its `free_outputs`, made monotone if they must be."""
        outputs = self.free_outputs(tree, loss, rows)
        if self.directions is None:
            return outputs
        lesson = loss.lesson
        weights = node_weights(tree, apply(tree, lesson.cells), lesson.weights)
        last = monotone_values(tree, lesson.schema, outputs[:, -1], weights, self.directions)
        if outputs.shape[1] == 2:  # the order is that of the second class's probability
            return np.column_stack([1 - last, last])
        return last[:, None]
