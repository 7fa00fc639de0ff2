"""What the search lowers. Each loss takes the `totals` of `Rows`."""

import numpy as np

_FEW_ROWS = 20  # added to each class before balancing, so that a tiny one does not dominate


class SquaredError:
    taught_weight = 0.25  # see `choice.chosen`

    def price(self, standard_error: float) -> float:
        """What a doubling of the leaves must save."""
        return 2.2 * standard_error

    def weights(self, totals: np.ndarray) -> np.ndarray:
        return totals[:, :1]

    def of_nodes(self, totals: np.ndarray) -> np.ndarray:
        """Each node's loss as a leaf."""
        return totals[:, 2] - totals[:, 1] * self.rule(totals)

    def rule(self, totals: np.ndarray) -> np.ndarray:
        """What `of_rows` needs to know of each node."""
        return ratio(totals[:, 1], totals[:, 0])

    def of_rows(self, rule: np.ndarray, nodes: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (rule[nodes] - y) ** 2

    decisions = rule


class ClassLoss:
    """The mistakes, or their costs, plus `ranking` times a Brier score.

    That score weighs the classes equally. So it rewards a test that sorts the rows of a rare
    class, even if no leaf comes to predict it.
    """

    taught_weight = 1.5

    def __init__(self, class_weights: np.ndarray, costs: np.ndarray | None, ranking: float) -> None:
        self.costs, self.ranking = costs, ranking
        self.balance = 1 / (class_weights + _FEW_ROWS)
        self.balance *= class_weights.sum() / (class_weights @ self.balance)
        self._rows, self._minority = (
            class_weights.sum(),
            1 - class_weights.max() / class_weights.sum(),
        )

    def price(self, standard_error: float) -> float:
        """Leaves are cheaper where rows are many, and where one class has nearly all of them."""
        many, lopsided = min(1, (1200 / self._rows) ** 0.5), min(1, self._minority / 0.25)
        return 6.4 * min(standard_error, 0.015) * many * lopsided

    def weights(self, totals: np.ndarray) -> np.ndarray:
        return totals.sum(axis=1, keepdims=True)

    def of_nodes(self, totals: np.ndarray) -> np.ndarray:
        return (totals * self.rule(totals)).sum(axis=1)

    def rule(self, totals: np.ndarray) -> np.ndarray:
        """By node and true class, the loss of a row."""
        decisions = self.decisions(totals)
        if self.costs is None:
            mistakes = decisions[:, None] != np.arange(totals.shape[1])
        else:
            mistakes = self.costs.T[decisions]
        shares = ratio(balanced := totals * self.balance, self.weights(balanced))
        brier = 1 - 2 * shares + (shares**2).sum(axis=1, keepdims=True)
        return mistakes + self.ranking * self.balance * brier

    def of_rows(self, rule: np.ndarray, nodes: np.ndarray, y: np.ndarray) -> np.ndarray:
        return rule.ravel()[nodes * rule.shape[1] + y]

    def decisions(self, totals: np.ndarray) -> np.ndarray:
        return (-totals if self.costs is None else totals @ self.costs).argmin(axis=1)


Loss = SquaredError | ClassLoss


def ratio(amounts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return amounts / np.where(weights > 0, weights, 1)
