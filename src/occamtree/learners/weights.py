"""The weight that each training row carries.

Sample weights either *count* rows, so that a weight of 2 is two rows, or are *relative*, so that
their scale means nothing. Class weights are always relative. A learner needs to know both how much
a row matters (its weight) and how much evidence it is (its size, the rows that it stands for).
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.data.levels import level_positions
from occamtree.data.table import Table
from occamtree.errors import InputError, listed

_LIGHTEST = 1e-30  # a lighter row's shares could underflow
_HEAVIEST = 1e50
_LARGEST_COUNT = 2**53  # past this every double is whole
_ROUNDING = 1e-12


def weigh(
    table: Table, weights: np.ndarray | None, parameters: Mapping[str, Any]
) -> tuple[Table, np.ndarray]:
    """The rows of positive weight, and weights that add up to the rows that they stand for.

    A table that has `sizes` says that its weights are counts. The result has `sizes` only where
    a row's weight is not its size.
    """
    class_weight = parameters.get("class_weight")
    weight_type = parameters.get("weight_type")
    if table.sizes is not None:
        weight_type = "counts"
        table = replace(table, sizes=None)
    if weights is None:
        weights = np.ones(len(table))
    if class_weight is None and (weights == 1).all():
        return table, weights

    are_counts = type_of(weights, weight_type) == "counts"
    sizes = _floored(weights) if are_counts else np.ones(len(table))
    if weights.any():
        weights = weights / weights.max()  # so that no product overflows
    if class_weight is not None:
        weights = weights * _class_factors(table, weights, class_weight)[table.y]
    is_kept = weights > 0
    if not is_kept.any():
        raise InputError("every row's weight is zero; at least one weight must be positive")
    weights = _floored(weights / weights.max())
    if not is_kept.all():
        table = table.take(is_kept)
        weights = weights[is_kept]
        sizes = sizes[is_kept]

    weight_per_row = weights / sizes
    if np.ptp(weight_per_row) <= _ROUNDING * weight_per_row.max():  # equal weights are no weights
        return table, sizes
    return replace(table, sizes=sizes), weights * (sizes.sum() / weights.sum())


def type_of(weights: np.ndarray, stated: str | None) -> str:
    """Whether sample weights are "counts" of rows or "relative", if the user has not `stated` it.

    Whole numbers that include a 1 are counts. Other whole numbers could be either, and are refused.
    """
    if not ((weights >= 0) & (weights <= _HEAVIEST)).all():
        raise InputError("sample_weight must not be negative, missing or above 1e50")
    if stated:
        return stated
    positive = weights[weights > 0]
    if len(positive) == 0 or np.ptp(positive) == 0:
        return "relative"
    are_whole = positive.max() < _LARGEST_COUNT and np.array_equal(positive, np.rint(positive))
    if not are_whole:
        return "relative"
    could_be_bootstrap = weights.sum() <= len(weights)  # such a sample may lack the 1
    if positive.min() == 1 or could_be_bootstrap:
        return "counts"
    raise InputError(
        "the weights are whole numbers, but none is 1. Set weight_type (--weight-type) to 'counts' "
        "if each is a number of rows, or to 'relative' if they are amounts"
    )


def _floored(weights: np.ndarray) -> np.ndarray:
    """The weights, with the tiniest raised so that arithmetic on them stays in range."""
    return np.maximum(weights, _LIGHTEST * min(weights.max(), 1))


def _class_factors(table: Table, weights: np.ndarray, class_weight: Any) -> np.ndarray:
    """By class, the factor that `class_weight` puts on its rows."""
    if class_weight == "balanced":
        totals = np.bincount(table.y, weights)
        return 1 / np.where(totals > 0, totals, 1).clip(min=1e-300)

    classes = table.schema.target.levels
    factors = np.ones(len(classes))
    unknown_labels = []
    positions = level_positions(list(class_weight), classes)
    for (label, factor), position in zip(class_weight.items(), positions, strict=True):
        Allowed(type=float, maximum=_HEAVIEST).check(f"class_weight[{label!r}]", factor)
        if np.isnan(position):
            unknown_labels.append(label)
        else:
            factors[int(position)] = factor
    # As in scikit-learn: if every class has a weight, a further label is one that this fold lacks.
    n_weighted = len(class_weight) - len(unknown_labels)
    if unknown_labels and n_weighted < len(classes):
        raise InputError(
            f"class_weight names {listed(unknown_labels)}, but the classes are {listed(classes)}"
        )
    return factors
