"""The default teacher: a booster or a forest, whichever predicts the held-out rows better.

The booster wins on noisy tables. The forest wins where labels follow a sharp rule, which the
booster blurs, and where classes are many and small.
"""

from dataclasses import dataclass

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.forest.predict import ForestParams, forest_predictions
from occamtree.trees.teaching.booster import Booster, Boosting
from occamtree.trees.teaching.canonical import Canonical
from occamtree.trees.teaching.settings import Settings
from occamtree.trees.teaching.totals import label_matrix


@dataclass
class DefaultTeacher:
    settings: Settings
    is_held_out: bool = True

    def soft_labels(self, data: Canonical, cells: np.ndarray) -> list[np.ndarray]:
        """See `Teacher`. The better kind is chosen once, over all folds, and used in each."""
        if len(data.table.schema.target.levels) <= self.settings.booster_classes:
            boosting = Boosting(data, self.settings)
            if not self._forest_is_better(data, boosting.of_folds):
                boosters = [*boosting.of_folds, boosting.on_all_rows()]
                return [booster.expected(cells) for booster in boosters]
        return [self._of_forest(data, rows, cells) for rows in data.training_sets]

    def _forest_is_better(self, data: Canonical, boosters: list[Booster]) -> bool:
        """Whether it has the lower loss on the rows that the folds hold out."""
        if self.settings.forest_trees == 0:
            return False
        labels = label_matrix(data.table)
        advantage = 0.0
        for is_held_out, booster in zip(data.folds, boosters, strict=True):
            cells = data.table.X[is_held_out]
            of_booster = _losses(booster.expected(cells), labels[is_held_out])
            of_forest = _losses(self._of_forest(data, ~is_held_out, cells), labels[is_held_out])
            advantage += (data.weights[is_held_out] * (of_booster - of_forest)).sum()
        return advantage > 0

    def _of_forest(self, data: Canonical, is_training: np.ndarray, cells: np.ndarray) -> np.ndarray:
        training = data.table.take(is_training)
        return forest_of(training, data.weights[is_training], cells, self.settings.forest_trees)


def _losses(expected: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row's squared error, plus 2 if its class is mistaken.

    A forest's probabilities are too even, so the squared error alone would underrate its classes.
    """
    is_mistaken = expected.argmax(axis=1) != labels.argmax(axis=1)  # never, for a number
    return ((expected - labels) ** 2).sum(axis=1) + 2 * is_mistaken


def forest_of(table: Table, weights: np.ndarray, cells: np.ndarray, n_trees: int) -> np.ndarray:
    """What a forest of deep trees expects of `cells`."""
    params = ForestParams(trees=n_trees, tries=1.5, leaf_weight=4)
    return forest_predictions(table, weights, cells, params)
