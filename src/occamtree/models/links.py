"""The links from the sum of a model's outputs to class probabilities, or to a number."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Link(NamedTuple):
    function: Callable[[np.ndarray], np.ndarray]  # of a row of summed outputs for each data row
    n_classes: int | None = None  # that a single output stands for; None if each has its own


def _identity(sums: np.ndarray) -> np.ndarray:
    return sums


def _logistic(log_odds: np.ndarray) -> np.ndarray:
    """The probabilities of two classes, from the log odds of the second."""
    signed = np.column_stack([log_odds[:, 0], -log_odds[:, 0]])
    return np.exp(-np.logaddexp(0, signed))  # 1 / (1 + exp(x)), without overflow


LINKS = {"identity": Link(_identity), "logistic": Link(_logistic, n_classes=2)}
