"""The layout of a picture: a line for each branch, so that labels never overlap at any size.

Positions are in characters across and lines down.
"""

from typing import NamedTuple

import numpy as np

from occamtree.checks import Allowed
from occamtree.export.conditions import Wording, printable
from occamtree.models.model import Predictor

GRAFT_COLOUR, LINE_COLOUR = "#c2410c", "#94a3b8"
_FILLS = ("#bfdbfe", "#fde68a", "#bbf7d0", "#fbcfe8", "#ddd6fe", "#a5f3fc", "#fed7aa", "#d9f99d")
_PLAIN_FILL = "#e2e8f0"
_INDENT = 3
_LONGEST_LABEL = 90


class Line(NamedTuple):
    x: int
    parent: int  # the line that it hangs from
    condition: str
    outcome: str  # empty where the tree goes on
    fill: str
    grafted: bool

    @property
    def outcome_x(self) -> int:
        return self.x + len(self.condition) + 2

    def elbow(self, y: int) -> list[tuple[float, float]]:
        stem = self.x - _INDENT + 0.6
        return [(stem, self.parent + 0.4), (stem, y), (self.x - 0.4, y)]


def fill_of(wording: Wording, node: int) -> str:
    discrete = wording.schema.target.discrete
    return _FILLS[wording.classes[node] % len(_FILLS)] if discrete else _PLAIN_FILL


def outline(model: Predictor, max_nodes: int) -> list[Line]:
    """As many whole levels as fit in `max_nodes`; the root's branches are cut short if need be."""
    Allowed(type=int, minimum=1).check("max_nodes", max_nodes)
    tree, schema = model.single_tree(), model.schema
    wording, reach = Wording(model), 1 + np.append(0, tree.nodes["arity"].cumsum())
    depth, shown = 1, reach[1]
    while shown < len(tree.nodes) and reach[shown] <= max_nodes:
        depth, shown = depth + 1, reach[shown]
    only_leaf = wording.outcome(0) if wording.is_leaf(0) else ""
    lines = [
        Line(0, 0, _short(printable(schema.target.name)), only_leaf, fill_of(wording, 0), False)
    ]
    latest = {-1: 0}  # by depth, the last line there
    for node, level, condition in wording.branches(most_depth=depth):
        x, latest[level] = (level + 1) * _INDENT, len(lines)
        if len(lines) >= max_nodes:
            return [*lines, Line(x, 0, "… more branches", "", _PLAIN_FILL, False)]
        outcome, fill = "… more tests" * (level + 1 == depth), _PLAIN_FILL
        if wording.is_leaf(node):
            outcome, fill = _short(wording.outcome(node)), fill_of(wording, node)
        text, grafted = _short(wording.condition(condition)), wording.nodes["grafted"][node]
        lines.append(Line(x, latest[level - 1], text, outcome, fill, grafted))
    return lines


def width_of(lines: list[Line]) -> int:
    return max(line.outcome_x + len(line.outcome) for line in lines) + 2


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
