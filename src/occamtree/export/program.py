"""A model as the facts that a program in another language needs, to predict exactly as it does.

A known value takes one branch of a test. A missing or unseen value gives each branch a *share* of
the row: usually all of it to one branch, but C4.5 spreads it by training weight. A row that is so
*shared* reaches several leaves, and their *votes* are added up, each times the row's share in it:

    a number                the sum of the leaves' predictions
    a class                 the one with the largest sum of training frequencies
    a class, with costs     the one of least expected cost under the sum of the probabilities,
                            once the class that leads by frequency has been made the likeliest
"""

from typing import Any, NamedTuple

import numpy as np

from occamtree.data.table import Attribute
from occamtree.models.model import Model
from occamtree.trees.branches import shares_of_missing
from occamtree.trees.conditions import Branches, Condition
from occamtree.trees.outputs import counts_and_totals
from occamtree.trees.tree import ANY_VALUE, LEAF, SHARED, in_double

_TRUTHS_AS_NUMBERS = {"true": ["1", "1.0"], "false": ["0", "0.0"]}


class Way(NamedTuple):
    """A branch, as a program takes it. A known value takes the first whose condition it meets."""

    child: int
    condition: Condition  # on an ordered attribute too, it names levels
    share: float  # of a row whose value is missing or unseen


class Vote(NamedTuple):
    """What a leaf adds for one class to a shared row. For a number, there is just class 0."""

    label: int
    raw: float  # the class's training frequency, or the predicted number
    smooth: float  # the class's probability, which counts only with costs


class Column(NamedTuple):
    attribute: Attribute
    level_of_spelling: dict[str, int]  # empty if it has no levels


class Program:
    """The tests and leaves of a model's one tree, in Python's own numbers and texts."""

    def __init__(self, model: Model) -> None:
        nodes = model.tree.nodes
        is_test = nodes["kind"] != LEAF
        self.model = model
        self.branches = Branches(model.tree, model.schema, literal=True)
        self.labels: list[Any] = model.classes.tolist()  # empty if it predicts a number
        self.tests: list[int] = np.flatnonzero(is_test).tolist()
        self.leaves: list[int] = np.flatnonzero(~is_test).tolist()
        self.shares_rows = bool((nodes["on_missing"][is_test] == SHARED).any())

        self.tested_columns: list[Column] = []
        for position in np.unique(nodes["attribute"][is_test]).tolist():
            attribute = model.schema.attributes[position]
            self.tested_columns.append(Column(attribute, _level_of_spelling(attribute)))

        self._shares = shares_of_missing(nodes).tolist()
        self._predictions = model.node_predictions.tolist()

    def attribute(self, test: int) -> Attribute:
        return self.model.schema.attributes[self.branches.nodes["attribute"][test]]

    def is_shared(self, test: int) -> bool:
        """Return whether a test shares a row with a missing value among its branches."""
        return bool(self.branches.nodes["on_missing"][test] == SHARED)

    def ways(self, test: int) -> list[Way]:
        """Return the branches of a test."""
        attribute = self.attribute(test)
        return [
            Way(child, _for_raw_values(attribute, condition), self._shares[child])
            for child, condition in self.branches.children(test)
        ]

    def prediction(self, leaf: int) -> Any:
        """Return what a leaf predicts: the user's own label, or a number."""
        if self.labels:
            return self.labels[self._predictions[leaf]]
        return self._predictions[leaf]

    def votes(self) -> dict[int, list[Vote]]:
        """Return each leaf's votes for a shared row. Classes that it adds nothing to get none."""
        if not self.labels:
            return {
                leaf: [Vote(label=0, raw=self._predictions[leaf], smooth=0.0)]
                for leaf in self.leaves
            }
        counts, totals = counts_and_totals(self.model.tree)
        frequencies = counts[self.leaves] / totals[self.leaves, None]
        if self.model.costs is None:
            probabilities = frequencies  # they go unused, and so add no class to the list
        else:
            probabilities = self.model.node_expected[self.leaves]

        votes: dict[int, list[Vote]] = {leaf: [] for leaf in self.leaves}
        for position, label in np.argwhere(frequencies + probabilities).tolist():
            vote = Vote(
                label=label,
                raw=frequencies.item(position, label),
                smooth=probabilities.item(position, label),
            )
            votes[self.leaves[position]].append(vote)
        return votes


def _level_of_spelling(attribute: Attribute) -> dict[str, int]:
    """Return the level that each text stands for. A level's own text goes before any other's."""
    level_of = {text: level for level, text in enumerate(attribute.levels)}
    for level, text in enumerate(attribute.levels):
        for spelling in _other_spellings(text):
            level_of.setdefault(spelling, level)
    return level_of


def _other_spellings(text: str) -> list[str]:
    """Return the ways in which languages and databases write a truth or a whole number."""
    lower_case = text.lower()
    if lower_case in _TRUTHS_AS_NUMBERS:
        return [lower_case, text.title(), *_TRUTHS_AS_NUMBERS[lower_case]]
    whole_part = text.removesuffix(".0")
    if whole_part.removeprefix("-").isdecimal():
        number = int(whole_part)
        return [str(number), f"{number}.0"]
    return []


def _for_raw_values(attribute: Attribute, condition: Condition) -> Condition:
    """Restate a condition for values as a program gets them, not as the model encodes them.

    The model compares an ordered level's position, and first rounds some numbers to 32 bits.
    """
    if attribute.kind == "ordered":
        levels = range(len(attribute.levels))
        admitted = frozenset(level for level in levels if condition.low < level <= condition.high)
        return Condition(condition.attribute, levels=admitted, negated=False)
    if attribute.precision == 32 and not attribute.discrete:
        return condition._replace(
            low=_bound_in_double(condition.low), high=_bound_in_double(condition.high)
        )
    return condition


def _bound_in_double(bound: float) -> float:
    """Return the bound that acts on doubles as this one does on their 32-bit roundings."""
    if abs(bound) >= ANY_VALUE:  # it bounds nothing, in either precision
        return bound
    return float(in_double(np.array(bound)))
