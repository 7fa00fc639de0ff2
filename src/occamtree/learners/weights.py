"""The weight that each training row carries."""

from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.data.levels import level_positions
from occamtree.data.table import Table
from occamtree.errors import InputError, listed


def weigh_classes(table: Table, weights: np.ndarray, class_weight: Any) -> tuple[Table, np.ndarray]:
    """Multiply each row's weight by its class's, and drop the rows that then weigh nothing."""
    if class_weight is not None:
        weights = weights * _by_class(table, weights, class_weight)[table.y]
        if not weights.any():
            raise InputError("class_weight is zero for every row")
        if not weights.all():
            table, weights = table.take(weights > 0), weights[weights > 0]
    # Weights count as rows, but boosting passes ones that sum to 1.
    return table, weights / weights.mean() if weights.mean() < 1 else weights


def _by_class(table: Table, weights: np.ndarray, class_weight: Any) -> np.ndarray:
    levels = table.schema.target.levels
    if class_weight == "balanced":
        totals = np.bincount(table.y, weights)
        return totals.sum() / np.count_nonzero(totals) / np.where(totals, totals, 1)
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
