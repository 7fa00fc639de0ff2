"""The statistics of a fair verdict."""

import math
from typing import NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
_ROUNDING = 1e-9  # differences this small between two models are no differences


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    p_value: float


def votes(complexity_change: np.ndarray, error_change: np.ndarray) -> np.ndarray:
    """Each split's vote. It supports the razor if complexity and error move the same way."""
    a, b = (
        np.sign(each) * (np.abs(each) > _ROUNDING) for each in (complexity_change, error_change)
    )
    return np.select([a * b > 0, a * b < 0], ["supports", "contradicts"], "ties")


def support_share(supports: int, contradicts: int) -> Estimate:
    """The share of decisive splits, Clopper and Pearson's interval, and the exact test of 1/2."""
    if not supports + contradicts:
        return Estimate(math.nan, 0.0, 1.0, 1.0)
    test = stats.binomtest(supports, supports + contradicts)
    low, high = test.proportion_ci(CONFIDENCE)
    return Estimate(test.statistic, low, high, test.pvalue)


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
    margin = error * stats.t.ppf((1 + CONFIDENCE) / 2, n - 1)
    p_value = 2 * stats.t.sf(abs(mean) / error, n - 1) if error else float(mean == 0)
    return Estimate(mean, mean - margin, mean + margin, p_value)


def chosen(complexities: np.ndarray) -> np.ndarray:
    """For splits by candidates, each candidate's chance of being chosen: tied ones share it."""
    least = complexities <= complexities.min(axis=1, keepdims=True) + _ROUNDING
    return least / least.sum(axis=1, keepdims=True)


def regrets(complexities: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """For each split, how much worse the simplest candidate does than the best."""
    return (chosen(complexities) * (errors - errors.min(axis=1, keepdims=True))).sum(axis=1)
