"""Making a binary tree's output monotone in some attributes, for every row that could ever come.

Two leaves are *neighbours* if a row can pass from one to the other when only a constrained
attribute changes. Their outputs must then be in order. The outputs are moved as little as that
allows, by weighted least squares: an isotonic regression on the graph of neighbours. A missing
value is neither high nor low, so the guarantee is about known values of the attribute.
"""

import numpy as np

from occamtree.data.table import Schema
from occamtree.trees.conditions import Branches, Condition
from occamtree.trees.tree import CUT, LEAF, Tree

Region = dict[int, Condition]  # a leaf's conditions, by attribute

_ROUNDING = 1e-10  # of the outputs' range; a smaller breach of the order is left to the last step


def monotone_values(
    tree: Tree, schema: Schema, values: np.ndarray, weights: np.ndarray, directions: np.ndarray
) -> np.ndarray:
    """By node, the values nearest to these that rise (1) or fall (-1) as `directions` say.

    A test gets the weighted mean of its leaves. `tree` must be compact.
    """
    lower, upper = _neighbours(tree, schema, directions)
    values = _isotonic(values, weights, lower, upper)
    for index in np.flatnonzero(tree.nodes["kind"] != LEAF)[::-1]:
        left = tree.nodes["child"][index]
        share = weights[left + 1] / (weights[left] + weights[left + 1])
        values[index] = values[left] + share * (values[left + 1] - values[left])
    return values


def _neighbours(
    tree: Tree, schema: Schema, directions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of leaves, of which the first must not have the higher value.

    Neighbours lie on the two sides of a cut on a constrained attribute, and touch its threshold.
    """
    regions = {
        leaf: {condition.attribute: condition for condition in conditions}
        for leaf, conditions in Branches(tree, schema, literal=True).paths()
    }
    leaves_below = {leaf: [leaf] for leaf in regions}
    pairs = []
    for index in np.flatnonzero(tree.nodes["kind"] != LEAF)[::-1].tolist():
        node = tree.nodes[index]
        left = leaves_below.pop(node["child"])
        right = leaves_below.pop(node["child"] + 1)
        leaves_below[index] = left + right
        attribute = int(node["attribute"])
        if node["kind"] != CUT or directions[attribute] == 0:
            continue
        cut = node["threshold"]
        below = [leaf for leaf in left if _ends_at(regions[leaf][attribute], cut)]
        above = [leaf for leaf in right if _starts_at(regions[leaf][attribute], cut)]
        for low in below:
            for high in above:
                if _overlap(regions[low], regions[high], but_for=attribute):
                    pairs.append((low, high) if directions[attribute] > 0 else (high, low))
    lower, upper = np.array(pairs, np.int64).reshape(-1, 2).T
    return lower, upper


def _ends_at(condition: Condition, threshold: float) -> bool:
    """Whether the condition allows some known value, and its upper bound is the threshold."""
    return condition.low < condition.high == threshold


def _starts_at(condition: Condition, threshold: float) -> bool:
    """Whether the condition allows some known value, and its lower bound is the threshold."""
    return threshold == condition.low < condition.high


def _overlap(one: Region, other: Region, but_for: int) -> bool:
    """Whether some row meets the conditions of both regions on all the other attributes."""
    for attribute in (one.keys() & other.keys()) - {but_for}:
        both = one[attribute].meet(other[attribute])
        has_known_values = both.low < both.high and (both.negated or bool(both.levels))
        if not (has_known_values or both.missing):
            return False
    return True


def _isotonic(
    values: np.ndarray, weights: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> np.ndarray:
    """The nearest values with `values[lower] <= values[upper]`, exactly.

    Few pairs are ever out of order. So the problem is solved for those alone, and again with any
    that this puts out of order.
    """
    fitted = values.copy()
    slack = _ROUNDING * np.ptp(values)
    is_active = np.zeros(len(lower), bool)
    while True:
        is_new = (fitted[lower] > fitted[upper] + slack) & ~is_active
        if not is_new.any():
            break
        is_active |= is_new
        fitted = _projected(values, weights, lower[is_active], upper[is_active])

    # Leaves that were pooled differ by rounding. Give them one value, which is the guarantee.
    while True:
        is_tied = (fitted[lower] > fitted[upper] - slack) & (fitted[lower] != fitted[upper])
        if not is_tied.any():
            return fitted
        higher = np.maximum(fitted[lower], fitted[upper])[is_tied]
        np.maximum.at(fitted, lower[is_tied], higher)
        np.maximum.at(fitted, upper[is_tied], higher)


def _projected(
    values: np.ndarray, weights: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> np.ndarray:
    """Weighted least squares under these orderings, through its dual.

    Each pair passes a non-negative amount of weighted value from its lower leaf to its upper one.
    The best amounts are those that leave the least weighted sum of squares.
    """
    from scipy.optimize import nnls  # slow to import, and seldom needed

    leaves, positions = np.unique([lower, upper], return_inverse=True)
    givers, takers = positions.reshape(2, -1)
    transfers = np.zeros((len(leaves), len(lower)))
    transfers[givers, np.arange(len(lower))] = -1
    transfers[takers, np.arange(len(lower))] = 1

    shares = (weights[leaves] / weights[leaves].max()).clip(min=1e-8)  # keeps it well conditioned
    roots = np.sqrt(shares)
    centred = values[leaves] - values[leaves].mean()
    # Least squares with no amount below 0. The solver gets 50 steps for each amount.
    amounts, _ = nnls(transfers / roots[:, None], -roots * centred, maxiter=50 * len(lower))
    projected = values.copy()
    projected[leaves] += transfers @ amounts / shares
    return projected.clip(values.min(), values.max())
