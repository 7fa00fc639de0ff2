"""What a picture of a tree says: a box for each branch, a card for each end, and a legend."""

import heapq
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from occamtree.checks import Allowed
from occamtree.export import colours
from occamtree.export.wording import Wording, printable
from occamtree.models.predictor import Predictor
from occamtree.trees.conditions import Condition
from occamtree.trees.tree import HEAVIER, LEAF, SHARED, parents


class Card(NamedTuple):
    prediction: str
    detail: str  # the rows and their rate
    fill: str


@dataclass
class Box:
    condition: str
    share: float  # of all training rows
    card: Card  # of all the rows below
    leaves: int
    grafted: bool = False
    children: list["Box"] = field(default_factory=list)  # none at a leaf, or where it is folded


class Diagram:
    """The branches with most rows come first, until there are `max_nodes` boxes."""

    def __init__(self, model: Predictor, max_nodes: int | None) -> None:
        Allowed([None], int, 1).check("max_nodes", max_nodes)
        self._tree = tree = model.tree
        counted = model.leaf_rows
        self._wording = Wording(model, literal=counted is not None)  # widths hide weights
        self._wording.at_most, self._wording.other_than = "≤", "≠"
        self._target, is_leaf = model.schema.target, tree.nodes["kind"] == LEAF
        sums = np.column_stack([tree.nodes["weight"] if counted is None else counted, is_leaf])
        sums *= is_leaf[:, None]
        for node, parent in reversed(list(enumerate(parents(tree)[1:].tolist(), 1))):
            sums[parent] += sums[node]
        self._rows, self._leaves = sums.T.tolist()
        self._set_scale(is_leaf & (tree.nodes["weight"] > 0))
        self.title = f"Predicting {printable(self._target.name)}"
        self.subtitle = (
            f"{_count(self._leaves[0], 'leaf', 'leaves')}, learned from {self._rows_in([0])}"
        )
        self.root = self._box("All rows", [0])
        self.is_whole = self._unfold(np.inf if max_nodes is None else max_nodes - 1)

    def legend(self) -> list[tuple[str, str]]:
        """Colours, and what each stands for."""
        levels = list(map(printable, self._target.levels))
        if len(levels) > 2:
            shown = sorted({self._wording.classes[n] for n, k in enumerate(self._leaves) if k == 1})
            few = len(levels) <= len(colours.CLASSES)
            return [(colours.of_class(each), levels[each]) for each in shown if few]
        said = (lambda x: f"{x:.0%} {levels[self._focus]}") if levels else _mean
        marks = dict.fromkeys(self._scale)
        return [(self._fill(each), said(each)) for each in marks]

    def notes(self) -> list[str]:
        nodes = self._tree.nodes
        routes = set(nodes["on_missing"][nodes["kind"] != LEAF].tolist())
        notes = ["The wider a branch, the more rows take it."] * bool(routes)
        notes += ["The deeper a colour, the purer the leaf."] * (len(self._target.levels) > 2)
        if SHARED in routes:
            notes.append("A row with a missing value is shared among the branches.")
        elif HEAVIER in routes and self._wording.rows is None:
            notes.append('A missing value takes the branch marked "or missing", or else the wider.')
        notes += ["Dashed leaves are grafted: they hold no training row."] * nodes[
            "grafted"
        ].any().item()
        notes += ["Rates and means are weighted."] * (self._wording.rows is not None)
        return notes + ["Smaller parts are summarised."] * (not self.is_whole)

    def _set_scale(self, leaves: np.ndarray) -> None:
        """Two classes are coloured by the rate of the rarer, around its overall rate."""
        values, weights = self._tree.values, self._tree.nodes["weight"].clip(1e-300)
        self._focus = len(values[0]) - 1 - int(values[0, ::-1].argmin())
        rates = values[:, self._focus] / weights if self._target.discrete else values[:, 0]
        self._scale = [float(each) for each in (rates[leaves].min(), rates[0], rates[leaves].max())]

    def _fill(self, value: float) -> str:
        low, middle, high = self._scale
        return colours.diverging(
            0.5 + (value - middle) / (2 * (high - middle if value > middle else middle - low) or 1)
        )

    def _unfold(self, room: float) -> bool:
        pending, whole = [(0.0, 0, self.root)], True
        while pending:
            _, node, box = heapq.heappop(pending)
            groups = self._groups(node)
            if len(groups) > room and (node or room < 2):
                whole = False
                continue
            if len(groups) > room:  # the root's smallest branches make one box
                groups.sort(key=lambda each: -self._rows[each[1][0]])
                rest = [node for _, nodes in groups[int(room) - 1 :] for node in nodes]
                groups[int(room) - 1 :], whole = [(f"{len(rest):,} other branches", rest)], False
            room -= len(groups)
            for condition, nodes in groups:
                box.children.append(child := self._box(condition, nodes))
                if len(nodes) == 1:
                    heapq.heappush(pending, (-child.share, nodes[0], child))
        return whole

    def _groups(self, node: int) -> list[tuple[str, list[int]]]:
        """A test's branches. Leaves without rows that predict alike are merged."""
        wording = self._wording
        groups: dict[object, list[tuple[int, Condition]]] = {}
        for child, own in wording.children(node):
            empty = not self._rows[child] and wording.is_leaf(child) and own.levels
            key = (
                ("empty", wording.classes[child])
                if empty and not wording.nodes["grafted"][child]
                else child
            )
            groups.setdefault(key, []).append((child, own))
        return [
            (wording.condition(_joined([own for _, own in each])), [child for child, _ in each])
            for each in groups.values()
        ]

    def _box(self, condition: str, nodes: list[int]) -> Box:
        share = sum(self._rows[node] for node in nodes) / self._rows[0]
        leaves = round(sum(self._leaves[node] for node in nodes)) if share else 1
        grafted = self._wording.nodes["grafted"][nodes[0]]
        return Box(condition, share, self._card(nodes, grafted), leaves, grafted)

    def _card(self, nodes: list[int], grafted: bool) -> Card:
        weights, values = self._tree.nodes["weight"][nodes], self._tree.values[nodes]
        levels, rows = self._target.levels, self._rows_in(nodes)
        if not levels:
            mean = float(weights @ values[:, 0] / weights.sum())
            return Card(_mean(mean), f"mean of {rows}", self._fill(mean))
        label = self._wording.classes[nodes[0]]
        if not weights.any():
            return Card(printable(levels[label]), "grafted" if grafted else "no rows", "#ffffff")
        rates = values.sum(axis=0) / weights.sum()
        label = label if len(nodes) == 1 else int(rates.argmax())
        if len(levels) <= 2:
            rate, fill = (
                f"{rates[self._focus]:.0%} {printable(levels[self._focus])}",
                self._fill(rates[self._focus]),
            )
        else:
            rate, fill = (
                f"{rates[label]:.0%} right",
                colours.tint(colours.of_class(label), 0.15 + 0.85 * rates[label] ** 2),
            )
        return Card(printable(levels[label]), f"{rows}, {rate}", fill)

    def _rows_in(self, nodes: list[int]) -> str:
        return _count(sum(self._rows[node] for node in nodes), "row", "rows")


def _joined(conditions: list[Condition]) -> Condition:
    return conditions[0]._replace(levels=frozenset().union(*(each.levels for each in conditions)))


def _mean(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"


def _count(amount: float, one: str, several: str) -> str:
    text = f"{amount:,.0f}" if amount >= 0.95 else f"{amount:.1g}"
    return f"{text} {one if text == '1' else several}"
