"""Make a searched tree an ordinary one: real rows in its nodes, and round thresholds."""

import math
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from occamtree.data.table import Attribute
from occamtree.jit import kernel
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.occam.rows import Rows
from occamtree.trees.route import apply
from occamtree.trees.tree import (
    ANY_VALUE,
    CUT,
    HEAVIER,
    LEAF,
    LEARNED,
    SHARED,
    Tree,
    compact,
    parents,
)

_CALENDAR = {"date": "YMDhms", "time": "hms"}  # NumPy's units, from the roundest


def finished(tree: Tree, real: Rows, origin: float, unit: float) -> Tree:
    """Every leaf must have a real row. A numeric target is `origin + unit * y`."""
    nodes, totals, table = tree.nodes.copy(), real.totals(tree), real.table
    if table.schema.target.discrete:
        nodes["weight"], nodes["label"], values = totals.sum(axis=1), totals.argmax(axis=1), totals
    else:
        nodes["weight"], (means, squares) = totals[:, 0], totals.T[1:] / totals[:, 0]
        values = np.column_stack([origin + unit * means, unit**2 * (squares - means**2).clip(0)])
    gaps = np.tile([-np.inf, np.inf, 0], (len(nodes), 1))
    _find_gaps(nodes, parents(tree), as_matrix(table.X), apply(tree, table.X), gaps)
    for index in np.flatnonzero(nodes["kind"] == CUT):
        attribute = table.schema.attributes[nodes["attribute"][index]]
        (low, high, _), threshold = gaps[index].tolist(), float(nodes["threshold"][index])
        if low == -np.inf:  # only missing values go left
            low = float(math.floor(threshold)) if attribute.discrete else threshold
        has_right = high < np.inf
        nodes["threshold"][index] = (
            roundest(attribute, low, high, threshold) if has_right else ANY_VALUE
        )
    tests, learned = nodes["kind"] != LEAF, gaps[:, 2] > 0
    heavier = 2 * nodes["weight"][nodes["child"]] <= nodes["weight"]
    nodes["on_missing"] = np.select([learned, tests], [LEARNED, HEAVIER], SHARED)
    nodes["missing"] = np.where(learned, nodes["missing"], heavier & tests)
    return compact(Tree(nodes, values, tree.subsets))  # which clears the padding too


def roundest(attribute: Attribute, low: float, high: float, near: float) -> float:
    """Of the roundest values from `low` up to but without `high`, the nearest to `near`."""
    near = min(max(near, low), high)
    for pair in _neighbours(attribute, max(abs(low), abs(high)), near):
        with np.errstate(over="ignore"):
            values = np.array(pair, np.float32 if attribute.precision == 32 else float).tolist()
        if inside := [each for each in values if low <= each < high]:
            return min(inside, key=lambda each: abs(each - near)) + 0.0
    return low


def _neighbours(attribute: Attribute, size: float, near: float) -> Iterator[list[float]]:
    """The round values around `near`, on ever finer scales."""
    if attribute.discrete:
        yield [math.floor(near) - 1, math.floor(near)]
    for unit in _CALENDAR.get(attribute.kind, ""):
        start = np.datetime64(math.floor(near), "s").astype(f"M8[{unit}]")
        moments = start + np.arange(-1, 2).astype(f"m8[{unit}]")
        yield moments.astype("M8[s]").astype(float).tolist()
    exact, top = Decimal(near), Decimal(size).adjusted() + 1
    for power in range(top, top - 17, -1):
        below = math.floor(exact.scaleb(-power))
        yield [float(f"{below + step}e{power}") for step in (-1, 0, 1)]


@kernel
def _find_gaps(
    nodes: np.ndarray, above: np.ndarray, matrix: Matrix, leaves: np.ndarray, gaps: np.ndarray
) -> None:
    """By test: the greatest value on its left, the least on its right, and if any is missing."""
    for row in range(len(leaves)):
        index = above[leaves[row]]
        while index >= 0:
            value = cell(matrix, row, nodes[index].attribute)
            if value != value:
                gaps[index, 2] = 1
            elif value <= nodes[index].threshold:
                gaps[index, 0] = max(gaps[index, 0], value)
            else:
                gaps[index, 1] = min(gaps[index, 1], value)
            index = above[index]
