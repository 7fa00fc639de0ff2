"""A branch's condition and a leaf's outcome in words, written once for all the exports.

    condition   age <= 30        30 < age <= 45        region in {north, west} or missing
    outcome     yes (120/7)      the prediction, its training weight, and the part that is wrong

A prediction comes from the model's outputs. The training counts give only the figures after it.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Attribute
from occamtree.models.predictor import Predictor
from occamtree.trees.conditions import Branches, Condition
from occamtree.trees.tree import ANY_VALUE

_OR_MISSING = " or missing"


class Signs(NamedTuple):
    """How to write the two comparisons that ASCII has no single character for."""

    at_most: str
    other_than: str


ASCII_SIGNS = Signs(at_most="<=", other_than="!=")
TYPESET_SIGNS = Signs(at_most="≤", other_than="≠")


class Wording(Branches):
    """The branches of a model's one tree, with the words for them and for its leaves."""

    def __init__(self, model: Predictor, literal: bool = False, signs: Signs = ASCII_SIGNS) -> None:
        super().__init__(model.tree, model.schema, literal)
        self.predictions = model.node_predictions.tolist()  # by node, a class or a number
        self._leaf_rows = model.leaf_rows
        self._signs = signs

    def rules(self) -> Iterator[tuple[int, str]]:
        """Yield each leaf below the root with its rule: its path's conditions, joined by "and"."""
        text_of = cache(self.condition)  # the leaves below a branch all repeat its condition
        for leaf, conditions in self.paths():
            texts = [text_of(condition) for condition in conditions]
            if len(texts) > 1:
                texts = [f"({text})" if text.endswith(_OR_MISSING) else text for text in texts]
            yield leaf, " and ".join(texts)

    def condition(self, condition: Condition) -> str:
        """Return a condition in words."""
        attribute = self.schema.attributes[condition.attribute]
        name = printable(attribute.name)
        is_nominal = attribute.kind == "discrete"

        admits_no_level = not condition.levels and not condition.negated
        if is_nominal and admits_no_level and condition.missing:
            return f"{name} is missing or unseen"
        admits_no_number = condition.low >= min(condition.high, ANY_VALUE)
        if admits_no_number:
            return f"{name} is missing"

        if is_nominal:
            text = self._membership(name, attribute, condition)
        else:
            text = self._interval(name, attribute, condition)
        return text + _OR_MISSING if condition.missing else text

    def outcome(self, node: int) -> str:
        """Return what a node predicts, followed in brackets by its training figures."""
        return f"{self.prediction_text(self.predictions[node])} ({self._training_figures(node)})"

    def prediction_text(self, prediction: float) -> str:
        """Return the name of a predicted class, or a predicted number rounded for reading."""
        target = self.schema.target
        if target.discrete:
            return printable(target.levels[int(prediction)])
        return _six_digits(prediction)

    def _training_figures(self, node: int) -> str:
        """Return a node's weight, any of it that is misclassified, and its rows if they differ."""
        if self.nodes["grafted"][node]:
            return "grafted"
        weight = self.nodes["weight"][node]
        text = _two_decimals(weight)
        if self.schema.target.discrete:
            right_weight = self.tree.values[node, self.predictions[node]]
            wrong_weight = round(weight - right_weight, 2)
            if wrong_weight:
                text += f"/{_two_decimals(wrong_weight)}"
        if self._leaf_rows is not None:
            text += f", {_two_decimals(self._leaf_rows[node])} rows"
        return text

    def _interval(self, name: str, attribute: Attribute, condition: Condition) -> str:
        """Return the bounds that a condition puts on an attribute whose values have an order."""
        has_low = condition.low != -np.inf
        has_high = condition.high < ANY_VALUE
        if not has_low and not has_high:
            return f"{name} is known"
        if not has_high:
            return f"{name} > {printable(attribute.text(condition.low))}"
        upper_bound = f"{name} {self._signs.at_most} {printable(attribute.text(condition.high))}"
        if not has_low:
            return upper_bound
        return f"{printable(attribute.text(condition.low))} < {upper_bound}"

    def _membership(self, name: str, attribute: Attribute, condition: Condition) -> str:
        """Return the levels that a condition admits, or else those that it excludes."""
        levels = condition.levels
        negated = condition.negated
        # With missing values the list stays negated, so that it covers unseen levels too.
        if negated and not condition.missing:
            n_admitted = len(attribute.levels) - len(levels)
            if 0 < n_admitted <= len(levels):
                levels = frozenset(range(len(attribute.levels))) - levels
                negated = False

        texts = [printable(attribute.levels[level]) for level in sorted(levels)]
        if len(texts) == 1:
            sign = self._signs.other_than if negated else "="
            return f"{name} {sign} {texts[0]}"
        listed = ", ".join(repr(text) if "," in text else text for text in texts)
        operator = "not in" if negated else "in"
        return f"{name} {operator} {{{listed}}}"


def printable(text: str) -> str:
    """Spell out line breaks and terminal codes, so that a name stays on its line."""
    if text.isprintable():
        return text
    return "".join(_escaped(character) for character in text)


def _escaped(character: str) -> str:
    if character.isprintable():
        return character
    return repr(character).strip("'")


def _six_digits(number: float) -> str:
    """Round to six significant digits, but keep all before the point that a double holds."""
    if 1e5 <= abs(number) < 1e16:
        return f"{number:.0f}"
    return f"{number:.6g}"


def _two_decimals(weight: float) -> str:
    """Round to two decimals, and drop those that are zero."""
    return f"{weight:.2f}".rstrip("0").rstrip(".")
