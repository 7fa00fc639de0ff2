"""Conditional K-complexity: the bits in a model's predictions, given the training data.

The *code* is a forest of the training rows. It is the same for every model, and it sees no label
of the rows that are predicted. With logarithms to base 2, one prediction costs

    -log ((1 - u) p + u / K)                 for one of K classes, to which the forest gives share p
    (z² + r²/12) / (2 ln 2) + log (√2π / r)  for a number, z deviations from the forest's mean

The share u is spread evenly over the classes. A number is written to within r deviations, and the
term r²/12 averages the normal code's length over that interval.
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
_UNIFORM_SHARE = 0.1  # u, so that no class costs endless bits
_RESOLUTION = 0.01  # r, as a share of the target's standard deviation


class Code(NamedTuple):
    """A code for predictions on certain rows."""

    expected: np.ndarray  # by row, the forest's class shares, or a column of its means
    deviation: float  # the standard deviation of the training targets; 0 for classes

    @classmethod
    def of(cls, training: Table, cells: np.ndarray) -> "Code":
        """Make the code for the rows `cells` from a forest of the training rows."""
        training = _shuffled(training)
        weights = np.ones(len(training))
        expected = forest_predictions(training, weights, cells, FOREST)
        if training.schema.target.discrete:
            return cls(expected, deviation=0.0)
        deviation = float(training.y.std()) or 1.0  # any scale will do for a constant target
        return cls(expected, deviation)

    @property
    def is_for_classes(self) -> bool:
        return self.deviation == 0

    @property
    def outputs(self) -> np.ndarray:
        """What the code itself would predict."""
        if self.is_for_classes:
            return self.expected.argmax(axis=1)
        return self.expected[:, 0]

    def bits(self, outputs: np.ndarray) -> float:
        """Return the length of a model's predictions, which are class positions or numbers."""
        if self.is_for_classes:
            return self._class_bits(outputs)
        return self._number_bits(outputs)

    def _class_bits(self, classes: np.ndarray) -> float:
        n_classes = self.expected.shape[1]
        shares = self.expected[np.arange(len(classes)), classes]
        probabilities = (1 - _UNIFORM_SHARE) * shares + _UNIFORM_SHARE / n_classes
        return float(-np.log2(probabilities).sum())

    def _number_bits(self, numbers: np.ndarray) -> float:
        z = (numbers - self.expected[:, 0]) / self.deviation
        # Rounding to steps of size h adds a variance of h**2 / 12, that of an even spread.
        mean_squares = z**2 + _RESOLUTION**2 / 12
        nats = mean_squares / 2 + math.log(math.sqrt(math.tau) / _RESOLUTION)
        return float(nats.sum() / math.log(2))


def stand_ins(training: Table) -> np.ndarray:
    """Return made-up rows among the training rows, for a user who has no unlabelled ones."""
    weights = np.ones(len(training))
    # The seed is fixed, so that the same table always gets the same rows.
    return probes(_shuffled(training), weights, count=PROBES, random=np.random.default_rng(0))


def _shuffled(table: Table) -> Table:
    """Shuffle the rows by their contents, so that the order they came in changes no result."""
    return table.take(content_order(table.X, table.y))
