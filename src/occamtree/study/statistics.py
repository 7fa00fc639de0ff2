"""The statistics of a fair verdict."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

CONFIDENCE = 0.95
_TAIL = (1 - CONFIDENCE) / 2
_ROUNDING = 1e-9  # differences this small between two models are no differences


class Votes(NamedTuple):
    ties: int
    supports: int
    contradicts: int


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    p_value: float


def votes(complexity_change: np.ndarray, error_change: np.ndarray) -> Votes:
    """A split supports the razor if complexity and error move the same way."""
    signs = [
        np.sign(each) * (np.abs(each) > _ROUNDING) for each in (complexity_change, error_change)
    ]
    return Votes(*(int(np.count_nonzero(signs[0] * signs[1] == sign)) for sign in (0, 1, -1)))


def support_share(supports: int, contradicts: int) -> Estimate:
    """The share of decisive splits, Clopper and Pearson's interval, and the exact test of 1/2."""
    decisive = supports + contradicts
    if not decisive:
        return Estimate(math.nan, 0.0, 1.0, 1.0)
    low = special.betaincinv(supports, contradicts + 1, _TAIL) if supports else 0.0
    high = special.betaincinv(supports + 1, contradicts, 1 - _TAIL) if contradicts else 1.0
    p_value = min(1.0, 2 * special.bdtr(min(supports, contradicts), decisive, 0.5))
    return Estimate(supports / decisive, low, high, p_value)


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction for testing several data sets."""
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def corrected_mean(differences: np.ndarray, test_to_train: float) -> Estimate:
    """A t test of the mean, with the variance widened for overlapping training sets.

    After Nadeau and Bengio (2003): the variance of the mean is (1/n + n_test/n_train) s².
    """
    n, mean = len(differences), float(differences.mean())
    if n < 2:
        return Estimate(mean, math.nan, math.nan, math.nan)
    error = math.sqrt((1 / n + test_to_train) * differences.var(ddof=1))
    margin = error * special.stdtrit(n - 1, 1 - _TAIL)
    p_value = 2 * special.stdtr(n - 1, -abs(mean) / error) if error else float(mean == 0)
    return Estimate(mean, mean - margin, mean + margin, p_value)


def chosen(complexities: np.ndarray) -> np.ndarray:
    """For splits by candidates, each candidate's chance of being chosen: tied ones share it."""
    least = complexities <= complexities.min(axis=1, keepdims=True) + _ROUNDING
    return least / least.sum(axis=1, keepdims=True)


def regrets(complexities: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """For each split, how much worse the simplest candidate does than the best."""
    return (chosen(complexities) * (errors - errors.min(axis=1, keepdims=True))).sum(axis=1)
