"""What each kind of mistake costs, from the forms in which users give it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.data.levels import level_positions
from occamtree.errors import InputError, unknown

_A_COST = Allowed(type=float, minimum=-1e50, maximum=1e50)


def cost_matrix(costs: Any, classes: Sequence[str]) -> np.ndarray | None:
    """Costs by true and predicted class. A mistake that is not listed costs 1."""
    if costs is None:
        return None
    matrix = 1 - np.eye(len(classes))
    for true, predicted, cost in _listed_costs(costs, classes):
        _A_COST.check("a cost", cost)
        matrix[true, predicted] = cost
    if (matrix < matrix.diagonal()[:, None]).any():
        raise InputError("costs: a mistake must cost at least as much as the right answer")
    return matrix


def relative_costs(costs: Any, classes: Sequence[str]) -> np.ndarray | None:
    """What each mistake adds to the right answer's cost, scaled so that the mean is 1.

    They lead to the same decisions, and can stand in for counts of errors. None if all are equal.
    """
    matrix = cost_matrix(costs, classes)
    if matrix is None:
        return None
    added = matrix - matrix.diagonal()[:, None]
    of_mistakes = added[~np.eye(len(classes), dtype=bool)]
    if len(set(of_mistakes)) <= 1:
        return None
    return added / of_mistakes.mean()


def _listed_costs(costs: Any, classes: Sequence[str]) -> Iterator[tuple[int, int, Any]]:
    """The positions of the true and the predicted class, and the cost, for each that is given."""
    size = len(classes)
    if hasattr(costs, "columns"):  # a DataFrame, with the true classes as its index
        costs = costs.to_dict("index")
    if not isinstance(costs, Mapping):
        matrix = np.array(costs, object)
        if matrix.shape != (size, size):
            raise InputError(f"costs must be a dict, or {size} rows of {size} numbers")
        for (true, predicted), cost in np.ndenumerate(matrix):
            yield true, predicted, cost
        return
    for key, value in costs.items():
        if isinstance(key, tuple):  # {(true, predicted): cost}
            yield _position(key[0], classes), _position(key[-1], classes), value
            continue
        true = _position(key, classes)
        if isinstance(value, Mapping):  # {true: {predicted: cost}}
            for label, cost in value.items():
                yield true, _position(label, classes), cost
        else:  # {true: cost}
            for predicted in range(size):
                if predicted != true:
                    yield true, predicted, value


def _position(label: object, classes: Sequence[str]) -> int:
    (position,) = level_positions([label], classes)
    if np.isnan(position):
        raise InputError(f"costs: {unknown('class', label, classes)}")
    return int(position)
