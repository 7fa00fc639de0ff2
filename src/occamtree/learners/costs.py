"""What each kind of mistake costs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.data.levels import level_positions
from occamtree.errors import InputError, unknown


def cost_matrix(costs: Any, classes: Sequence[str], relative: bool = False) -> np.ndarray | None:
    """Costs by true and predicted class. A mistake that is not listed costs 1.

    `relative` gives what each mistake adds, with a mean of 1; None if all add the same.
    """
    if costs is None:
        return None
    if hasattr(costs, "columns"):  # a DataFrame, with the true classes as its index
        costs = costs.to_dict("index")
    size = len(classes)
    matrix = 1 - np.eye(size)
    if not isinstance(costs, Mapping):
        if np.array(costs, object).shape != matrix.shape:
            raise InputError(f"costs must be a dict, or {size} rows of {size} numbers")
        costs = {
            a: dict(zip(classes, row, strict=True)) for a, row in zip(classes, costs, strict=True)
        }
    for key, given in costs.items():
        true, given = (key[0], {key[-1]: given}) if isinstance(key, tuple) else (key, given)
        row = _position(true, classes)
        if not isinstance(given, Mapping):
            given = {other: given for other in classes if other != classes[row]}
        for predicted, cost in given.items():
            Allowed(type=float, minimum=-1e50, maximum=1e50).check("a cost", cost)
            matrix[row, _position(predicted, classes)] = cost
    added = matrix - matrix.diagonal()[:, None]
    if (added < 0).any():
        raise InputError("costs: a mistake must cost at least as much as the right answer")
    if not relative:
        return matrix
    mistakes = added[~np.eye(size, dtype=bool)]
    return added / mistakes.mean() if len(set(mistakes)) > 1 else None


def _position(label: object, classes: Sequence[str]) -> int:
    if np.isnan(position := level_positions([label], classes)[0]):
        raise InputError(f"costs: {unknown('class', label, classes)}")
    return int(position)
