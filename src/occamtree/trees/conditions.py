"""A branch's condition as data: the values of an attribute that take it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Schema
from occamtree.trees.tree import CUT, HEAVIER, LEAF, LEARNED, LEVELS, SHARED, Tree


class Condition(NamedTuple):
    """The default lets every known value pass."""

    attribute: int
    low: float = -np.inf  # a continuous value lies in (low, high]
    high: float = np.inf
    levels: frozenset[int] = frozenset()  # a discrete one is among these,
    negated: bool = True  # or is not
    missing: bool = False  # a missing value meets it too

    def meet(self, other: "Condition") -> "Condition":
        """The condition that a value meets when it meets both. They are on one attribute."""
        if self.negated and other.negated:
            levels = self.levels | other.levels
        elif self.negated:
            levels = other.levels - self.levels
        elif other.negated:
            levels = self.levels - other.levels
        else:
            levels = self.levels & other.levels
        return Condition(
            attribute=self.attribute,
            low=max(self.low, other.low),
            high=min(self.high, other.high),
            levels=levels,
            negated=self.negated and other.negated,
            missing=self.missing and other.missing,
        )


class Branch(NamedTuple):
    node: int  # that it leads to
    depth: int  # 0 for a branch of the node that the walk began at
    condition: Condition


class Branches:
    """The conditions of one tree.

    Where training had no missing value, one takes the heavier branch. People need not read that at
    every test, so only `literal` conditions include it.
    """

    def __init__(self, tree: Tree, schema: Schema, literal: bool) -> None:
        self.tree = tree
        self.schema = schema
        self._stated_routes = (HEAVIER, LEARNED) if literal else (LEARNED,)
        # By field and node. Python's own numbers are several times as quick to read one by one.
        self.nodes = {field: tree.nodes[field].tolist() for field in tree.nodes.dtype.names or ()}

    def is_leaf(self, node: int) -> bool:
        return bool(self.nodes["kind"][node] == LEAF)

    def children(self, node: int) -> list[tuple[int, Condition]]:
        """Each child of a node, with the condition that leads to it."""
        if self.is_leaf(node):
            return []
        conditions = self._for_known_values(node)
        if self.nodes["on_missing"][node] in self._stated_routes:
            branch = self.nodes["missing"][node]
            conditions[branch] = conditions[branch]._replace(missing=True)
        return list(enumerate(conditions, start=self.nodes["child"][node]))

    def walk(self, root: int = 0, max_depth: float = np.inf) -> Iterator[Branch]:
        """The branches below `root` in reading order, at most `max_depth` tests deep."""
        pending = [Branch(child, 0, condition) for child, condition in self.children(root)][::-1]
        while pending:
            branch = pending.pop()
            yield branch
            depth = branch.depth + 1
            if depth < max_depth:
                for child, condition in reversed(self.children(branch.node)):
                    pending.append(Branch(child, depth, condition))

    def paths(self) -> Iterator[tuple[int, list[Condition]]]:
        """Each leaf below the root, with one merged condition for each attribute on its path."""
        by_depth: list[dict[int, Condition]] = [{}]  # the current path's conditions by attribute
        for node, depth, condition in self.walk():
            del by_depth[depth + 1 :]
            above = by_depth[depth]
            if condition.attribute in above:
                condition = condition.meet(above[condition.attribute])
            by_depth.append(above | {condition.attribute: condition})
            if self.is_leaf(node):
                yield node, list(by_depth[-1].values())

    def _for_known_values(self, node: int) -> list[Condition]:
        """The conditions of a test's branches, before one of them is given the missing values."""
        kind = self.nodes["kind"][node]
        attribute = self.nodes["attribute"][node]
        if kind == CUT:
            threshold = self.nodes["threshold"][node]
            return [Condition(attribute, high=threshold), Condition(attribute, low=threshold)]
        if kind == LEVELS:
            n_levels = len(self.schema.attributes[attribute].levels)
            level_sets = [frozenset([level]) for level in range(n_levels)]
            if self.nodes["on_missing"][node] != SHARED:
                level_sets.append(frozenset())  # a last branch, for missing values alone
            return [Condition(attribute, levels=levels, negated=False) for levels in level_sets]
        start = self.nodes["subset"][node]
        end = start + self.nodes["subset_size"][node]
        subset = frozenset(self.tree.subsets[start:end].tolist())
        return [
            Condition(attribute, levels=subset, negated=False),
            Condition(attribute, levels=subset, negated=True),
        ]
