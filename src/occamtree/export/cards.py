"""The cards of a picture: what is written at the end of a branch, and in which colour.

A card stands for one leaf, or sums up several. A leaf's card shows what the model predicts there.
Rows and rates come from the training counts. The colour depends on the target:

    a number        blue below the overall mean, and orange above it
    two classes     the same, for the rate of the rarer class
    more classes    the colour of the predicted class, deeper where more rows have that class
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from occamtree.export import colours
from occamtree.export.wording import printable
from occamtree.models.predictor import Predictor
from occamtree.trees.tree import LEAF, MEAN

_FAINTEST_TINT = 0.15  # so that even a very impure leaf shows the colour of its class


class Card(NamedTuple):
    prediction: str
    detail: str  # the rows and their rate
    fill: str


class LegendEntry(NamedTuple):
    fill: str
    meaning: str


class _Scale(NamedTuple):
    """The values that are coloured blue, white and orange."""

    low: float
    middle: float
    high: float

    def fill(self, value: float) -> str:
        """Return a value's colour. Each side of the middle is stretched to reach its full depth."""
        if value > self.middle:
            span = 2 * (self.high - self.middle)
        else:
            span = 2 * (self.middle - self.low)
        if span == 0:  # no leaf lies on that side
            span = 1
        return colours.diverging(0.5 + (value - self.middle) / span)

    def marks(self) -> list[float]:
        """Return the three values, without repeats."""
        return list(dict.fromkeys(self))


class Cards(ABC):
    """The cards of one model's tree. There is a subclass for each kind of target."""

    def __init__(self, model: Predictor) -> None:
        nodes = model.tree.nodes
        self._values = model.tree.values
        self._weights = nodes["weight"]
        self._is_grafted = nodes["grafted"]
        self._is_leaf = nodes["kind"] == LEAF
        self._is_leaf_with_rows = self._is_leaf & (self._weights > 0)
        self._predictions = model.node_predictions
        self._class_names = [printable(level) for level in model.schema.target.levels]

    @abstractmethod
    def card(self, nodes: list[int], rows_text: str) -> Card:
        """Return the card of some sibling nodes. `rows_text` counts their rows, as in "12 rows"."""

    @abstractmethod
    def legend(self) -> list[LegendEntry]:
        """Return the colours of the cards, and what they stand for."""


def cards_for(model: Predictor) -> Cards:
    """Return the cards that suit the model's target."""
    target = model.schema.target
    if not target.discrete:
        return _NumberCards(model)
    if len(target.levels) <= 2:
        return _TwoClassCards(model)
    return _ManyClassCards(model)


class _NumberCards(Cards):
    def __init__(self, model: Predictor) -> None:
        super().__init__(model)
        leaf_predictions = self._predictions[self._is_leaf_with_rows]
        self._scale = _Scale(
            low=float(leaf_predictions.min()),
            middle=float(self._values[0, MEAN]),
            high=float(leaf_predictions.max()),
        )

    def card(self, nodes: list[int], rows_text: str) -> Card:
        """Show a leaf's prediction, or the training mean where several leaves are summed up."""
        first = nodes[0]
        if len(nodes) == 1 and self._is_leaf[first]:
            number = float(self._predictions[first])
            is_mean = number == self._values[first, MEAN]  # a learner may have moved it
        else:
            weights = self._weights[nodes]
            means = self._values[nodes][:, MEAN]
            number = float(weights @ means / weights.sum())
            is_mean = True
        return Card(
            prediction=_four_digits(number),
            detail=f"mean of {rows_text}" if is_mean else rows_text,
            fill=self._scale.fill(number),
        )

    def legend(self) -> list[LegendEntry]:
        scale = self._scale
        return [LegendEntry(scale.fill(mark), _four_digits(mark)) for mark in scale.marks()]


class _ClassCards(Cards):
    def card(self, nodes: list[int], rows_text: str) -> Card:
        """Show a node's predicted class, or the commonest class of several nodes' rows."""
        label = int(self._predictions[nodes[0]])
        weights = self._weights[nodes]
        if not weights.any():
            return Card(
                prediction=self._class_names[label],
                detail="grafted" if self._is_grafted[nodes[0]] else "no rows",
                fill=colours.WHITE,
            )
        rates = self._values[nodes].sum(axis=0) / weights.sum()
        if len(nodes) > 1:
            label = int(rates.argmax())
        rate_text, fill = self._rate_text_and_fill(label, rates)
        return Card(
            prediction=self._class_names[label], detail=f"{rows_text}, {rate_text}", fill=fill
        )

    @abstractmethod
    def _rate_text_and_fill(self, label: int, rates: np.ndarray) -> tuple[str, str]:
        """Return the rate and the colour of a card that shows `label`, from each class's rate."""


class _TwoClassCards(_ClassCards):
    def __init__(self, model: Predictor) -> None:
        super().__init__(model)
        class_weights = self._values[0]
        # The last class wins a tie, as it is "yes" after "no", and 1 after 0.
        self._rarer = int(np.flatnonzero(class_weights == class_weights.min())[-1])
        leaves = self._is_leaf_with_rows
        leaf_rates = self._values[leaves, self._rarer] / self._weights[leaves]
        self._scale = _Scale(
            low=float(leaf_rates.min()),
            middle=float(class_weights[self._rarer] / self._weights[0]),
            high=float(leaf_rates.max()),
        )

    def legend(self) -> list[LegendEntry]:
        scale = self._scale
        return [LegendEntry(scale.fill(mark), self._rate_text(mark)) for mark in scale.marks()]

    def _rate_text_and_fill(self, label: int, rates: np.ndarray) -> tuple[str, str]:
        rate = rates[self._rarer]
        return self._rate_text(rate), self._scale.fill(rate)

    def _rate_text(self, rate: float) -> str:
        return f"{rate:.0%} {self._class_names[self._rarer]}"


class _ManyClassCards(_ClassCards):
    def legend(self) -> list[LegendEntry]:
        """List the classes that some leaf predicts, unless classes have to share colours."""
        if len(self._class_names) > len(colours.CLASSES):
            return []
        labels = np.unique(self._predictions[self._is_leaf]).tolist()
        return [LegendEntry(colours.of_class(label), self._class_names[label]) for label in labels]

    def _rate_text_and_fill(self, label: int, rates: np.ndarray) -> tuple[str, str]:
        purity = rates[label]
        # Most leaves are fairly pure. Squaring spreads them over more of the range.
        strength = _FAINTEST_TINT + (1 - _FAINTEST_TINT) * purity**2
        return f"{purity:.0%} right", colours.tint(colours.of_class(label), strength)


def _four_digits(number: float) -> str:
    """Round to four significant digits, but keep all before the point that a double holds."""
    if 1e3 <= abs(number) < 1e15:
        return f"{number:,.0f}"
    return f"{number:.4g}"
