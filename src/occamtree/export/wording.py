"""A branch's condition and a leaf's outcome in words. Every export uses them."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from occamtree.data.table import Attribute
from occamtree.models.predictor import Predictor
from occamtree.trees.conditions import Branches, Condition
from occamtree.trees.tree import ANY_VALUE

OR_MISSING = " or missing"


class Wording(Branches):
    at_most, other_than = "<=", "!="

    def __init__(self, model: Predictor, literal: bool = False) -> None:
        super().__init__(model.tree, model.schema, literal)
        self.rows = model.leaf_rows
        self.classes = model.node_predictions.tolist()

    def rules(self) -> Iterator[tuple[int, str]]:
        """Each leaf, and the conditions on its path, with those on one attribute merged."""
        text_of = cache(self.condition)
        for leaf, conditions in self.paths():
            texts = [text_of(condition) for condition in conditions]
            bracketed = (f"({x})" if x.endswith(OR_MISSING) and texts[1:] else x for x in texts)
            yield leaf, " and ".join(bracketed)

    def condition(self, condition: Condition) -> str:
        attribute = self.schema.attributes[condition.attribute]
        name = printable(attribute.name)
        nominal, has_top = attribute.kind == "discrete", condition.high < ANY_VALUE
        if nominal and not (condition.levels or condition.negated) and condition.missing:
            return f"{name} is missing or unseen"
        if condition.low >= min(condition.high, ANY_VALUE):
            return f"{name} is missing"
        if nominal:
            text = f"{name} {_membership(attribute, condition, self.other_than)}"
        elif condition.low == -np.inf:
            text = (
                f"{name} {self.at_most} {_value(attribute, condition.high)}"
                if has_top
                else f"{name} is known"
            )
        elif has_top:
            low, high = _value(attribute, condition.low), _value(attribute, condition.high)
            text = f"{low} < {name} {self.at_most} {high}"
        else:
            text = f"{name} > {_value(attribute, condition.low)}"
        return text + OR_MISSING * condition.missing

    def outcome(self, node: int) -> str:
        """The prediction, then the training weight and the part of it that is misclassified."""
        weight, target = self.nodes["weight"][node], self.schema.target
        rows = "" if self.rows is None else f", {_amount(self.rows[node])} rows"
        if self.nodes["grafted"][node]:
            counts = "grafted"
        elif target.discrete:
            errors = round(weight - self.tree.values[node, self.classes[node]], 2)
            counts = _amount(weight) + (f"/{_amount(errors)}" if errors else "") + rows
        else:
            return f"{rounded(self.classes[node])} ({_amount(weight)}{rows})"
        return f"{printable(target.levels[self.classes[node]])} ({counts})"


def printable(text: str) -> str:
    """Line breaks and terminal codes are spelled out, so that a name stays on its line."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def rounded(mean: float) -> str:
    """Six digits, or all those before the point."""
    return f"{mean:.0f}" if 1e5 <= abs(mean) < 1e16 else f"{mean:.6g}"


def _value(attribute: Attribute, threshold: float) -> str:
    return printable(attribute.text(threshold))


def _amount(weight: float) -> str:
    return f"{weight:.2f}".rstrip("0").rstrip(".")


def _membership(attribute: Attribute, condition: Condition, other_than: str) -> str:
    levels, negated = condition.levels, condition.negated
    if negated and not condition.missing and 0 < len(attribute.levels) - len(levels) <= len(levels):
        levels, negated = frozenset(range(len(attribute.levels))) - levels, False
    names = [printable(attribute.levels[level]) for level in sorted(levels)]
    if len(names) == 1:
        return f"{other_than if negated else '='} {names[0]}"
    quoted = (repr(name) if "," in name else name for name in names)
    return f"{'not in' if negated else 'in'} {{{', '.join(quoted)}}}"
