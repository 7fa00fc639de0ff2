"""Round thresholds, and a route for missing values, that divide the real rows as before.

A cut may lie anywhere in the *gap* between the greatest value on its left and the least on its
right. It is moved to the roundest number, date or time in that gap.
"""

import math
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from occamtree.data.table import Attribute, Schema
from occamtree.jit import kernel
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.route import apply
from occamtree.trees.tree import ANY_VALUE, CUT, HEAVIER, LEARNED, Tree, compact, parents

_CALENDAR_UNITS = {"date": "YMDhms", "time": "hms"}  # NumPy's, from the roundest
_DIGITS_OF_A_DOUBLE = 17

_GAP = np.dtype([("low", "f8"), ("high", "f8"), ("has_missing", "?")], align=True)


def with_round_thresholds(tree: Tree, schema: Schema, cells: np.ndarray) -> Tree:
    """The tree with each cut at the roundest value in its gap, so that it is easier to read.

    `tree` must be compact and binary, and have the weights of the real rows, which are `cells`.
    """
    nodes = tree.nodes.copy()
    gaps = np.zeros(len(nodes), _GAP)
    gaps["low"] = -np.inf
    gaps["high"] = np.inf
    _find_gaps(nodes, parents(tree), as_matrix(cells), apply(tree, cells), gaps)
    for index in np.flatnonzero(nodes["kind"] == CUT):
        attribute = schema.attributes[nodes["attribute"][index]]
        low, high, _ = gaps[index].item()
        old = float(nodes["threshold"][index])
        nodes["threshold"][index] = _threshold_in(attribute, low, high, old)

    # Where no real row lacked the value, only probes chose its route. Take the heavier branch.
    right_is_heavier = 2 * nodes["weight"][nodes["child"]] <= nodes["weight"]
    nodes["on_missing"] = np.where(gaps["has_missing"], LEARNED, HEAVIER)
    nodes["missing"] = np.where(gaps["has_missing"], nodes["missing"], right_is_heavier)
    return compact(tree._replace(nodes=nodes))  # which clears those fields in the leaves


def _threshold_in(attribute: Attribute, low: float, high: float, old: float) -> float:
    """The new threshold of a cut. An infinite bound means that only missing values lie there."""
    if high == np.inf:
        return ANY_VALUE
    if low == -np.inf:
        low = float(math.floor(old)) if attribute.discrete else old
    return roundest(attribute, low, high, near=old)


def roundest(attribute: Attribute, low: float, high: float, near: float) -> float:
    """Of the roundest values from `low` up to but without `high`, the nearest to `near`."""
    near = min(max(near, low), high)
    precision = np.float32 if attribute.precision == 32 else np.float64
    for candidates in _round_values(attribute, near, magnitude=max(abs(low), abs(high))):
        with np.errstate(over="ignore"):
            values = np.array(candidates, precision).tolist()
        inside = [value for value in values if low <= value < high]
        if inside:
            return min(inside, key=lambda value: abs(value - near)) + 0.0  # never -0.0
    return low


def _round_values(attribute: Attribute, near: float, magnitude: float) -> Iterator[list[float]]:
    """The round values around `near`, on ever finer scales."""
    if attribute.discrete:  # the position of an ordered level
        yield [math.floor(near) - 1, math.floor(near)]
    for unit in _CALENDAR_UNITS.get(attribute.kind, ""):
        start = np.datetime64(math.floor(near), "s").astype(f"datetime64[{unit}]")
        moments = start + np.arange(-1, 2).astype(f"timedelta64[{unit}]")
        yield moments.astype("datetime64[s]").astype(float).tolist()
    top_power = Decimal(magnitude).adjusted() + 1
    for power in range(top_power, top_power - _DIGITS_OF_A_DOUBLE, -1):
        digits = math.floor(Decimal(near).scaleb(-power))
        yield [float(f"{digits + step}e{power}") for step in (-1, 0, 1)]


@kernel
def _find_gaps(
    nodes: np.ndarray, parent_of: np.ndarray, matrix: Matrix, leaves: np.ndarray, gaps: np.ndarray
) -> None:
    """Let each row climb from its leaf, and narrow the gap of every test on the way."""
    for row in range(len(leaves)):
        index = parent_of[leaves[row]]
        while index >= 0:
            gap = gaps[index]
            value = cell(matrix, row, nodes[index].attribute)
            if np.isnan(value):
                gap.has_missing = True
            elif value <= nodes[index].threshold:
                gap.low = max(gap.low, value)
            else:
                gap.high = min(gap.high, value)
            index = parent_of[index]
