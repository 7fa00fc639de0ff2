"""Conditional K-complexity: the bits in a model's predictions, given the training data.

The code is a forest of the training rows. It is the same for every model, and it sees no label of
the rows that are predicted.
"""

import math
from typing import NamedTuple

import numpy as np

from occamtree.data.hashing import content_order
from occamtree.data.table import Table
from occamtree.trees.forest.predict import ForestParams, forest_predictions
from occamtree.trees.forest.probes import probes

FOREST = ForestParams(trees=50, tries=1, leaf_weight=10)
PROBES = 2_000
_UNIFORM_SHARE = 0.1  # so that no class costs endless bits
_STEP = 0.01  # numbers are written to this share of the target's standard deviation


class Code(NamedTuple):
    """A code for predictions on certain rows."""

    expected: np.ndarray  # by row, the forest's class shares, or a column of its means
    deviation: float  # of the training targets; 0 for classes

    @classmethod
    def of(cls, training: Table, cells: np.ndarray) -> "Code":
        training = _shuffled(training)
        deviation = 0.0 if training.schema.target.discrete else float(training.y.std()) or 1.0
        return cls(forest_predictions(training, np.ones(len(training)), cells, FOREST), deviation)

    def bits(self, outputs: np.ndarray) -> float:
        """A class costs -log of its probability. A number is coded by a normal distribution."""
        if self.deviation:
            squares = ((outputs - self.expected[:, 0]) / self.deviation) ** 2 + _STEP**2 / 12
            return float((squares / 2 + math.log(math.sqrt(math.tau) / _STEP)).sum() / math.log(2))
        shares, n_classes = self.expected[np.arange(len(outputs)), outputs], self.expected.shape[1]
        return float(-np.log2((1 - _UNIFORM_SHARE) * shares + _UNIFORM_SHARE / n_classes).sum())

    @property
    def outputs(self) -> np.ndarray:
        """What the code itself would predict."""
        return self.expected[:, 0] if self.deviation else self.expected.argmax(axis=1)


def stand_ins(training: Table) -> np.ndarray:
    """The rows to predict where the user has no unlabelled ones."""
    random = np.random.default_rng(0)
    return probes(_shuffled(training), np.ones(len(training)), PROBES, random)


def _shuffled(table: Table) -> Table:
    return table.take(content_order(table.X, table.y))
