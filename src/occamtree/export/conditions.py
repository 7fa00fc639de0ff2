"""A branch's condition and a leaf's outcome, as data and in words. Every export uses them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Attribute
from occamtree.models.model import Predictor
from occamtree.trees.tree import (
    ANY_VALUE,
    CUT,
    HEAVIER,
    LEAF,
    LEARNED,
    LEVELS,
    SHARED,
)

OR_MISSING = " or missing"


class Condition(NamedTuple):
    attribute: int
    low: float = -np.inf  # a continuous value lies in (low, high]
    high: float = np.inf
    levels: frozenset[int] = frozenset()  # a discrete one is among these,
    negated: bool = True  # or is not
    missing: bool = False  # a missing value meets it too

    def meet(self, other: "Condition") -> "Condition":
        """Both conditions on one attribute, as one."""
        if self.negated and other.negated:
            levels = self.levels | other.levels
        elif self.negated or other.negated:
            levels = other.levels - self.levels if self.negated else self.levels - other.levels
        else:
            levels = self.levels & other.levels
        low, high = max(self.low, other.low), min(self.high, other.high)
        negated, missing = self.negated and other.negated, self.missing and other.missing
        return Condition(self.attribute, low, high, levels, negated, missing)


class Branch(NamedTuple):
    node: int
    depth: int  # 0 for a branch of the node that the walk began at
    condition: Condition


class Wording:
    at_most, other_than = "<=", "!="

    def __init__(self, model: Predictor, literal: bool = False) -> None:
        """`literal` names the branch of missing values even where training had none."""
        self.tree = tree = model.single_tree()
        self.schema, self.rows = model.schema, getattr(model, "rows", None)
        self.named_routes = (HEAVIER, LEARNED) if literal else (LEARNED,)
        # Python's own numbers are several times as quick to read one by one.
        self.nodes = {name: tree.nodes[name].tolist() for name in tree.nodes.dtype.names or ()}
        self.classes = model.node_classes.tolist()

    def is_leaf(self, node: int) -> bool:
        return bool(self.nodes["kind"][node] == LEAF)

    def children(self, node: int) -> list[tuple[int, Condition]]:
        nodes = self.nodes
        kind, attribute, first = nodes["kind"][node], nodes["attribute"][node], nodes["child"][node]
        if kind == LEAF:
            return []
        if kind == CUT:
            cut = nodes["threshold"][node]
            conditions = [Condition(attribute, high=cut), Condition(attribute, low=cut)]
        elif kind == LEVELS:
            each = (
                frozenset([level]) for level in range(len(self.schema.attributes[attribute].levels))
            )
            conditions = [Condition(attribute, levels=level, negated=False) for level in each]
            conditions += [Condition(attribute, negated=False)] * (
                nodes["on_missing"][node] != SHARED
            )
        else:
            levels = frozenset(
                self.tree.subsets[nodes["subset"][node] :][: nodes["subset_size"][node]].tolist()
            )
            conditions = [Condition(attribute, levels=levels, negated=no) for no in (False, True)]
        if nodes["on_missing"][node] in self.named_routes:
            taken = nodes["missing"][node]
            conditions[taken] = conditions[taken]._replace(missing=True)
        return list(enumerate(conditions, first))

    def branches(self, root: int = 0, most_depth: float = np.inf) -> Iterator[Branch]:
        """In reading order, at most `most_depth` tests deep."""
        pending = [Branch(root, -1, Condition(0))]
        while pending:
            branch = pending.pop()
            if branch.depth >= 0:
                yield branch
            if branch.depth + 1 < most_depth:
                below = reversed(self.children(branch.node))
                pending += [Branch(node, branch.depth + 1, each) for node, each in below]

    def rules(self) -> Iterator[tuple[int, str]]:
        """Each leaf, and the conditions on its path, with those on one attribute merged."""
        path: list[dict[int, tuple[Condition, str]]] = [{}]
        for node, depth, condition in self.branches():
            del path[depth + 1 :]
            if earlier := path[depth].get(condition.attribute):
                condition = condition.meet(earlier[0])
            path.append(path[depth] | {condition.attribute: (condition, self.condition(condition))})
            if self.is_leaf(node):
                texts = [text for _, text in path[-1].values()]
                bracketed = (f"({x})" if x.endswith(OR_MISSING) and texts[1:] else x for x in texts)
                yield node, " and ".join(bracketed)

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
            return f"{rounded(self.tree.values[node, 0])} ({_amount(weight)}{rows})"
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
