"""A model as the facts that a program in another language needs, to predict exactly as it does."""

from typing import Any, NamedTuple

import numpy as np

from occamtree.data.table import Attribute
from occamtree.export.wording import Wording
from occamtree.models.model import Model
from occamtree.trees.conditions import Condition
from occamtree.trees.tree import ANY_VALUE, LEAF, SHARED, in_double, parents

_TRUTHS = {"true": ["1", "1.0"], "false": ["0", "0.0"]}


class Way(NamedTuple):
    """A branch. A known value takes the first whose condition it meets."""

    child: int
    condition: Condition  # on an ordered attribute too, it names levels
    share: float  # of a row whose value is missing or unseen


class Program:
    def __init__(self, model: Model) -> None:
        self.model, self.wording, nodes = model, Wording(model, literal=True), model.tree.nodes
        self.labels: list[Any] = model.classes.tolist()
        self.tests = np.flatnonzero(nodes["kind"] != LEAF).tolist()
        self.leaves = np.flatnonzero(nodes["kind"] == LEAF).tolist()
        self.shares_rows = bool((nodes["on_missing"][self.tests] == SHARED).any())
        whole = nodes["weight"][parents(model.tree)]
        self._shares = np.divide(nodes["weight"], whole, 1.0 - nodes["grafted"], where=whole > 0)
        self._spellings = {
            at: spellings(model.schema.attributes[at])
            for at in sorted(set(nodes["attribute"][self.tests].tolist()))
        }

    def columns(self) -> list[tuple[Attribute, dict[str, int]]]:
        """Those that are tested, each with the position of every spelling of its levels."""
        return [(self.model.schema.attributes[at], own) for at, own in self._spellings.items()]

    def attribute(self, node: int) -> Attribute:
        return self.model.schema.attributes[self.wording.nodes["attribute"][node]]

    def is_shared(self, node: int) -> bool:
        return bool(self.wording.nodes["on_missing"][node] == SHARED)

    def ways(self, node: int) -> list[Way]:
        attribute, shared = self.attribute(node), self.is_shared(node)
        return [
            Way(
                child, _exact(attribute, own), float(self._shares[child] if shared else own.missing)
            )
            for child, own in self.wording.children(node)
        ]

    def prediction(self, leaf: int) -> Any:
        if self.labels:
            return self.labels[self.wording.classes[leaf]]
        return float(self.wording.classes[leaf])

    def votes(self, leaf: int) -> list[tuple[int, float, float]]:
        """What a share of a row adds: by class its frequency and probability, or else the mean."""
        values, weight = self.model.tree.values[leaf], self.wording.nodes["weight"][leaf]
        if not self.labels:
            return [(0, float(self.wording.classes[leaf]), 0.0)]
        raw = (
            values / weight
            if weight
            else np.arange(len(values)) == self.wording.nodes["label"][leaf]
        )
        smooth = raw if self.model.costs is None else self.model.node_expected[leaf]
        return [(k, float(raw[k]), float(smooth[k])) for k in np.flatnonzero(raw + smooth).tolist()]


def spellings(attribute: Attribute) -> dict[str, int]:
    """The levels, and the other ways in which languages write those that are numbers or truths."""
    texts = list(attribute.levels)
    found = {text: position for position, text in enumerate(texts)}
    for position, text in enumerate(texts):
        others = (
            [text.lower(), text.title(), *_TRUTHS[text.lower()]] if text.lower() in _TRUTHS else []
        )
        if (whole := text.removesuffix(".0")).removeprefix("-").isdecimal():
            others = [str(int(whole)), f"{int(whole)}.0"]
        for other in others:
            found.setdefault(other, position)
    return found


def _exact(attribute: Attribute, condition: Condition) -> Condition:
    low, high = condition.low, condition.high
    if attribute.kind == "ordered":
        levels = frozenset(at for at in range(len(attribute.levels)) if low < at <= high)
        return Condition(condition.attribute, levels=levels, negated=False)
    if attribute.precision == 32 and not attribute.discrete:
        low, high = (
            each if abs(each) >= ANY_VALUE else float(in_double(np.array(each)))
            for each in (low, high)
        )
    return condition._replace(low=low, high=high)
