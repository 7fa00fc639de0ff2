"""The figures by which sizes are compared, on the rows that the folds hold out.

The `loss` decides. It is the mean of the rows' own losses, and for classes also 1 - AUC, the share
of pairs that are ranked wrongly. Where a class is rare, that is what a further test improves most.
"""

import math
from collections.abc import Callable

import numpy as np

from occamtree.trees.decision import decisions
from occamtree.trees.scoring import mean_auc
from occamtree.trees.teaching.canonical import Canonical

Figures = dict[str, float]
# From what is expected of some rows, and their labels, both in `Canonical` units, to their losses.
RowLosses = Callable[[np.ndarray, np.ndarray], np.ndarray]


class HeldOut:
    """The rows that one fold holds out. `costs` are the user's, and None if there are none."""

    def __init__(
        self, data: Canonical, number: int, row_losses: RowLosses, costs: np.ndarray | None
    ) -> None:
        is_held_out = data.folds[number]
        self.cells = data.table.X[is_held_out]
        self._y = data.table.y[is_held_out]
        self._users_y = data.users_y[is_held_out]
        self._weights = data.weights[is_held_out]
        self.weight = float(self._weights.sum())
        self._data = data
        self._row_losses = row_losses
        self._costs = costs

    def figures(self, expected: np.ndarray, leaves: np.ndarray) -> Figures:
        """The mean figures of a model, if each row gets the row of `expected` that `leaves` names.

        Numbers are in the user's units, so a loss is in their square.
        """
        if self._data.table.schema.target.discrete:
            return self._of_classes(expected, leaves)
        predictions = expected[leaves]
        scaled = (predictions - self._data.origin) / self._data.scale
        losses = self._row_losses(scaled, self._y[:, None])
        squared_errors = (predictions[:, 0] - self._users_y) ** 2
        return {
            "loss": np.average(losses, weights=self._weights) * self._data.scale**2,
            "mse": np.average(squared_errors, weights=self._weights),
        }

    def _of_classes(self, expected: np.ndarray, leaves: np.ndarray) -> Figures:
        # Rows of one leaf and class score alike, so each such set is scored once.
        n_classes = expected.shape[1]
        sets, set_of_row = np.unique(leaves * n_classes + self._y, return_inverse=True)
        weights = np.bincount(set_of_row, weights=self._weights)
        probabilities = expected[sets // n_classes]
        y = sets % n_classes

        labels = (y[:, None] == np.arange(n_classes)).astype(float)
        decided = decisions(probabilities, self._costs)
        area = mean_auc(probabilities, y, weights)
        mean_loss = np.average(self._row_losses(probabilities, labels), weights=weights)
        misranked = 0.5 if area is None else 1 - area
        figures = {
            "loss": mean_loss + misranked,
            "error": 100 * np.average(decided != y, weights=weights),
            "auc": math.nan if area is None else area,
        }
        if self._costs is not None:
            figures["cost"] = np.average(self._costs[y, decided], weights=weights)
        return figures


def pooled(by_fold: list[Figures], weights: list[float]) -> Figures:
    """The weighted mean of each figure over the folds that have it; `mse` becomes `rmse`."""
    figures = {}
    for name in by_fold[0]:
        values = np.array([of_fold[name] for of_fold in by_fold])
        is_known = ~np.isnan(values)
        figures[name] = math.nan
        if is_known.any():
            figures[name] = float(np.average(values[is_known], weights=np.array(weights)[is_known]))
    if "mse" in figures:
        figures["rmse"] = math.sqrt(figures.pop("mse"))
    return figures
