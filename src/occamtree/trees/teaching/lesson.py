"""A *lesson* is rows with *soft labels*: what a teacher expects of each, in place of its label.

A model that is fitted to a lesson does not chase the labels' noise. A small table is topped up
with probes, so that deep nodes still have rows to learn from.

Each fold has a teacher that never saw the rows which the fold holds out. So a model of that fold's
lesson can be scored on them. The final model learns from a teacher of all the rows. The user's
seed draws the folds and nothing else, so it has little say in that model.
"""

from typing import NamedTuple, Protocol

import numpy as np

from occamtree.data.table import Schema
from occamtree.trees.forest.probes import probes_of, source_rows
from occamtree.trees.teaching.canonical import Canonical
from occamtree.trees.teaching.settings import Settings
from occamtree.trees.teaching.totals import label_matrix

_LEAST_PROBABILITY = 1e-3
_MOST_PROBES_PER_ROW = 30  # a tiny table has no more to say
_MOST_PROBE_CELLS = 4_000_000  # of their attributes, or of their soft labels


class Lesson(NamedTuple):
    schema: Schema
    cells: np.ndarray  # the real rows, and then the probes
    soft_labels: np.ndarray  # by row, the probability of each class, or one column of numbers
    weights: np.ndarray
    row_counts: np.ndarray  # how many of the user's rows each stands for; a probe for none


class Teacher(Protocol):
    is_held_out: bool  # False if it may have seen the rows that the folds hold out

    def soft_labels(self, data: Canonical, cells: np.ndarray) -> list[np.ndarray]:
        """What it expects of `cells` after learning from each of the `training_sets`."""


class Teaching:
    """The lessons that a teacher gives on a table, and how well it knows the table.

    The labels' `clarity` is the share of their variance that the teacher explains on held-out
    rows. A real row keeps that share of its own label: none if it is noise, and all if it follows
    a rule exactly. With `trusts_labels` off, the teacher alone is imitated.
    """

    def __init__(
        self, data: Canonical, teacher: Teacher, settings: Settings, trusts_labels: bool
    ) -> None:
        self._data = data
        self._labels = label_matrix(data.table)
        n_rows = len(data.table)
        n_probes = _probe_count(data, settings)
        probe_sources = source_rows(data.weights, n_probes)
        cells = data.table.X
        if n_probes:
            random = np.random.default_rng(0)  # not the user's seed; see the module's docstring
            cells = np.vstack([cells, probes_of(data.table, probe_sources, random)])
        # For each row of the lesson, the real row that it is, or that it was made from.
        self._sources = np.append(np.arange(n_rows), probe_sources)

        self._by_training_set = teacher.soft_labels(data, cells)
        self.clarity = self._explained_share() if trusts_labels else 0.0
        probe_weight = min(1, settings.probe_weight * n_rows / max(n_probes, 1))
        self.lesson = Lesson(
            schema=data.table.schema,
            cells=cells,
            soft_labels=self._with_own_labels(self._by_training_set[-1]),
            weights=np.append(data.weights, np.full(n_probes, probe_weight)),
            row_counts=np.append(data.row_counts, np.zeros(n_probes)),
        )

    def lesson_of_fold(self, number: int) -> Lesson:
        """A lesson without the rows that the fold holds out, and without their probes."""
        is_kept = ~self._data.folds[number][self._sources]
        return Lesson(
            schema=self.lesson.schema,
            cells=self.lesson.cells[is_kept],
            soft_labels=self._with_own_labels(self._by_training_set[number])[is_kept],
            weights=self.lesson.weights[is_kept],
            row_counts=self.lesson.row_counts[is_kept],
        )

    def of_held_out(self, number: int) -> np.ndarray:
        """What a fold's teacher expects of the rows that the fold holds out."""
        return self._by_training_set[number][np.flatnonzero(self._data.folds[number])]

    def finds_signal(self, standard_errors: float) -> bool:
        """Whether the teacher's loss on held-out rows is clearly below a constant's."""
        data = self._data
        labels = self._labels
        gains = np.zeros(len(labels))
        weights = np.zeros(len(labels))
        for number, is_held_out in enumerate(data.folds):
            mean = np.average(labels[~is_held_out], weights=data.weights[~is_held_out], axis=0)
            loss_of_mean = self._losses(mean, labels[is_held_out])
            loss_of_teacher = self._losses(self.of_held_out(number), labels[is_held_out])
            gains[is_held_out] = loss_of_mean - loss_of_teacher
            weights[is_held_out] = data.weights[is_held_out]

        shares = weights / weights.sum()
        mean_gain = (shares * gains).sum()
        # The rows of a unit are not independent, so their deviations are added before squaring.
        by_unit = np.bincount(data.units, weights=shares * (gains - mean_gain))
        return bool(mean_gain > standard_errors * np.sqrt((by_unit**2).sum()))

    def _explained_share(self) -> float:
        """The teacher's R² on the held-out rows, and at least 0."""
        mean = np.average(self._labels, weights=self._data.weights, axis=0)
        of_teacher = 0.0
        of_mean = 0.0
        for number, is_held_out in enumerate(self._data.folds):
            labels = self._labels[is_held_out]
            weights = self._data.weights[is_held_out, None]
            of_teacher += (weights * (self.of_held_out(number) - labels) ** 2).sum()
            of_mean += (weights * (mean - labels) ** 2).sum()
        return 1 - of_teacher / of_mean if of_teacher < of_mean else 0.0

    def _with_own_labels(self, expected: np.ndarray) -> np.ndarray:
        """A teacher's predictions, moved toward the real rows' labels by their clarity."""
        soft_labels = expected.copy()
        of_real_rows = soft_labels[: len(self._labels)]
        of_real_rows += self.clarity * (self._labels - of_real_rows)
        return soft_labels

    def _losses(self, expected: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Each row's log loss, or its squared error."""
        if self._data.table.schema.target.discrete:
            return (labels * log_losses(expected)).sum(axis=1)
        return ((expected - labels) ** 2).sum(axis=1)


def log_losses(probabilities: np.ndarray) -> np.ndarray:
    """The loss if each class is true. It is bounded, so that no single row decides by it."""
    return -np.log((probabilities + _LEAST_PROBABILITY) / (1 + _LEAST_PROBABILITY))


def _probe_count(data: Canonical, settings: Settings) -> int:
    """As many as fill the lesson, unless the table is tiny or very wide."""
    n_rows, n_attributes = data.table.X.shape
    width = max(n_attributes, len(data.table.schema.target.levels))
    wanted = max(settings.lesson_rows - n_rows, 0)
    return min(wanted, _MOST_PROBES_PER_ROW * n_rows, _MOST_PROBE_CELLS // width)
