"""What a picture of a tree says, apart from where it goes. Drawings and the HTML page share it.

Each branch is a *box* that holds its condition. To *unfold* a box is to give it a box for each
branch of the test that it leads to. The boxes with most rows are unfolded first, until there are
`max_nodes`. A box that stays folded stands for all the leaves below it.
"""

import heapq
import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from occamtree.checks import Allowed
from occamtree.export.cards import Card, LegendEntry, cards_for
from occamtree.export.subtrees import subtree_totals
from occamtree.export.wording import TYPESET_SIGNS, Wording, printable
from occamtree.models.predictor import Predictor
from occamtree.trees.conditions import Condition
from occamtree.trees.tree import HEAVIER, LEAF, SHARED

DEFAULT_MAX_NODES = 200  # a drawing with more boxes is slow to make, and too long to read

_ROOT = 0
_ROUNDS_TO_ONE = 0.95  # the least amount that is 1 when written with one significant digit


@dataclass
class Box:
    condition: str
    share: float  # of all training rows
    card: Card  # of all the rows below
    n_leaves: int  # that it stands for
    grafted: bool
    children: list["Box"] = field(default_factory=list)  # none at a leaf, or where it is folded


class _Group(NamedTuple):
    """The branches of one test that get one box. Usually there is only one."""

    condition: str
    nodes: list[int]  # that they lead to


class Diagram:
    """A tree's boxes, below `root`, and the texts that head its picture."""

    def __init__(self, model: Predictor, max_nodes: int | None) -> None:
        Allowed(choices=[None], type=int, minimum=1).check("max_nodes", max_nodes)
        tree = model.tree
        self._nodes = tree.nodes
        self._n_classes = len(model.schema.target.levels)
        self._cards = cards_for(model)

        # A missing value takes the heavier branch, but widths show rows. With weights that need
        # not be the wider branch, so the conditions have to name it.
        self._is_weighted = model.leaf_rows is not None
        self._wording = Wording(model, literal=self._is_weighted, signs=TYPESET_SIGNS)

        is_leaf = tree.nodes["kind"] == LEAF
        rows = tree.nodes["weight"] if model.leaf_rows is None else model.leaf_rows
        self._rows = subtree_totals(tree, np.where(is_leaf, rows, 0))
        self._n_leaves = subtree_totals(tree, is_leaf.astype(int))

        leaves_text = _counted(self._n_leaves[_ROOT], "leaf", "leaves")
        rows_text = _counted(self._rows[_ROOT], "row", "rows")
        self.title = f"Predicting {printable(model.schema.target.name)}"
        self.subtitle = f"{leaves_text}, learned from {rows_text}"
        self.root = self._box(_Group("All rows", [_ROOT]))
        self.is_whole = self._unfold(room=math.inf if max_nodes is None else max_nodes - 1)

    def legend(self) -> list[LegendEntry]:
        return self._cards.legend()

    def notes(self) -> list[str]:
        """Return the sentences that tell how to read this picture."""
        is_test = self._nodes["kind"] != LEAF
        on_missing = self._nodes["on_missing"][is_test]
        notes = []
        if is_test.any():
            notes.append("The wider a branch, the more rows take it.")
        if self._n_classes > 2:
            notes.append("The deeper a colour, the purer the leaf.")
        if SHARED in on_missing:
            notes.append("A row with a missing value is shared among the branches.")
        elif HEAVIER in on_missing and not self._is_weighted:
            notes.append('A missing value takes the branch marked "or missing", or else the wider.')
        if self._nodes["grafted"].any():
            notes.append("Dashed leaves are grafted: they hold no training row.")
        if self._is_weighted:
            notes.append("Rates and means are weighted.")
        if not self.is_whole:
            notes.append("Smaller parts are summarised.")
        return notes

    def _unfold(self, room: float) -> bool:
        """Add up to `room` boxes below the root's. Return whether they show the whole tree."""
        is_whole = True
        largest_first = [(-self.root.share, _ROOT, self.root)]  # a heap of folded boxes
        while largest_first:
            _, node, box = heapq.heappop(largest_first)
            groups = self._groups(node)
            if len(groups) > room:
                is_whole = False
                # A folded root would show nothing, so it gets as many boxes as there is room for.
                if node != _ROOT or room < 2:
                    continue
                groups = self._with_smallest_merged(groups, n_groups=int(room))
            room -= len(groups)
            for group in groups:
                child = self._box(group)
                box.children.append(child)
                if len(group.nodes) == 1:
                    heapq.heappush(largest_first, (-child.share, group.nodes[0], child))
        return is_whole

    def _groups(self, node: int) -> list[_Group]:
        """Return a node's branches. Those of levels that no row has are grouped by prediction."""
        conditions_by_key: dict[object, dict[int, Condition]] = {}
        for child, condition in self._wording.children(node):
            key: object = child
            if condition.levels and self._is_empty_leaf(child):
                key = ("empty", self._wording.predictions[child])
            conditions_by_key.setdefault(key, {})[child] = condition

        groups = []
        for condition_of_child in conditions_by_key.values():
            condition = _with_all_levels(list(condition_of_child.values()))
            groups.append(_Group(self._wording.condition(condition), list(condition_of_child)))
        return groups

    def _is_empty_leaf(self, node: int) -> bool:
        """Return whether a node is a leaf that grew without rows. A graft keeps its own box."""
        is_grafted = self._wording.nodes["grafted"][node]
        return self._rows[node] == 0 and self._wording.is_leaf(node) and not is_grafted

    def _with_smallest_merged(self, groups: list[_Group], n_groups: int) -> list[_Group]:
        """Return the groups with most rows, and a last one for all the others."""
        by_size = sorted(groups, key=lambda group: -self._rows[group.nodes[0]])
        n_kept = n_groups - 1
        other_nodes = []
        for group in by_size[n_kept:]:
            other_nodes += group.nodes
        others = _Group(f"{len(other_nodes):,} other branches", other_nodes)
        return [*by_size[:n_kept], others]

    def _box(self, group: _Group) -> Box:
        """Return the folded box of a group of branches."""
        rows = sum(self._rows[node] for node in group.nodes)
        share = rows / self._rows[_ROOT]
        n_leaves = int(sum(self._n_leaves[node] for node in group.nodes))
        if share == 0:
            n_leaves = 1  # leaves without rows are not worth counting on a card
        return Box(
            condition=group.condition,
            share=share,
            card=self._cards.card(group.nodes, _counted(rows, "row", "rows")),
            n_leaves=n_leaves,
            grafted=self._wording.nodes["grafted"][group.nodes[0]],
        )


def _with_all_levels(conditions: list[Condition]) -> Condition:
    """Return the first condition, widened to the levels of the others."""
    merged = conditions[0]
    if len(conditions) == 1:
        return merged
    levels: set[int] = set()
    for condition in conditions:
        levels |= condition.levels
    return merged._replace(levels=frozenset(levels))


def _counted(amount: float, singular: str, plural: str) -> str:
    """Return an amount with its noun. It is rounded to a whole, unless it is part of one row."""
    number = f"{amount:,.0f}" if amount >= _ROUNDS_TO_ONE else f"{amount:.1g}"
    noun = singular if number == "1" else plural
    return f"{number} {noun}"
