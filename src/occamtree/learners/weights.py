"""The weight that each training row carries."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.data.levels import level_positions
from occamtree.data.table import Table
from occamtree.errors import InputError, listed

_LIGHTEST = 1e-30  # a lighter row's shares could underflow
_LARGEST_COUNT = 2**53  # past this every double is whole


def weigh(
    table: Table, weights: np.ndarray | None, parameters: Mapping[str, Any]
) -> tuple[Table, np.ndarray]:
    """The rows of positive weight, and weights that add up to the rows that they stand for."""
    weights = np.ones(len(table)) if weights is None else weights
    if parameters.get("class_weight") is None and (weights == 1).all():
        return table, weights
    counts = weights if type_of(weights, parameters.get("weight_type")) == "counts" else None
    weights = weights / (weights.max() or 1)
    if (class_weight := parameters.get("class_weight")) is not None:
        weights = weights * _by_class(table, weights, class_weight)[table.y]
    if not (kept := weights > 0).any():
        raise InputError("every row's weight is zero; at least one weight must be positive")
    sizes = np.ones(len(table)) if counts is None else _floored(counts)
    weights = _floored(weights / weights.max())
    if not kept.all():
        table, weights, sizes = table.take(kept), weights[kept], sizes[kept]
    if np.ptp(ratios := weights / sizes) <= 1e-12 * ratios.max():  # equal weights are no weights
        return table, sizes
    return replace(table, sizes=sizes), weights * (sizes.sum() / weights.sum())


def _floored(weights: np.ndarray) -> np.ndarray:
    return np.maximum(weights, _LIGHTEST * min(weights.max(), 1))


def type_of(weights: np.ndarray, given: str | None) -> str:
    """Whether sample weights are "counts" of rows or "relative"."""
    if not ((weights >= 0) & (weights <= 1e50)).all():
        raise InputError("sample_weight must not be negative, missing or above 1e50")
    positive = weights[weights > 0]
    if given:
        return given
    if not len(positive) or np.ptp(positive) == 0 or positive.max() >= _LARGEST_COUNT:
        return "relative"
    if not np.array_equal(positive, np.rint(positive)):
        return "relative"
    if positive.min() == 1 or weights.sum() <= len(weights):  # a bootstrap sample may lack the 1
        return "counts"
    raise InputError(
        "the weights are whole numbers, but none is 1. Set weight_type (--weight-type) to 'counts' "
        "if each is a number of rows, or to 'relative' if they are amounts"
    )


def _by_class(table: Table, weights: np.ndarray, class_weight: Any) -> np.ndarray:
    levels = table.schema.target.levels
    if class_weight == "balanced":
        totals = np.bincount(table.y, weights)
        return 1 / np.where(totals, totals, 1).clip(1e-300)
    for label, weight in class_weight.items():
        Allowed(type=float, maximum=1e50).check(f"class_weight[{label!r}]", weight)
    positions = np.array(level_positions(list(class_weight), levels), float)
    known, by_class = ~np.isnan(positions), np.ones(len(levels))
    if not known.all() and known.sum() < len(levels):
        stray = [label for label, found in zip(class_weight, known, strict=True) if not found]
        raise InputError(
            f"class_weight names {listed(stray)}, but the classes are {listed(levels)}"
        )
    by_class[positions[known].astype(int)] = np.array(list(class_weight.values()))[known]
    return by_class
