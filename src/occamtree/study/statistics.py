"""The statistics of a fair verdict."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, betaincinv, stdtr, stdtrit

CONFIDENCE, SIGNIFICANCE = 0.95, 0.05
_ROUNDING = 1e-9  # differences this small between two models are no differences


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    p_value: float


def votes(complexity_change: np.ndarray, error_change: np.ndarray) -> np.ndarray:
    """Each split's vote: 1 if complexity and error move the same way, -1 if apart, or else 0."""
    return signs(complexity_change) * signs(error_change)


def signs(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * (np.abs(values) > _ROUNDING)


def mean_vote(cast: np.ndarray, test_to_train: float) -> Estimate:
    """The mean of one data set's votes, allowing for the overlap of its splits.

    A few equal votes have no variance, so this never claims more than the exact binomial test
    would if the splits were independent.
    """
    if not (decisive := np.count_nonzero(cast)):
        most = 1 - (1 - CONFIDENCE) ** (1 / len(cast))  # the share that could go unseen
        return Estimate(0.0, -most, most, 1.0)
    pro, tail = np.count_nonzero(cast > 0), (1 - CONFIDENCE) / 2
    least = betaincinv(pro, decisive - pro + 1, tail) if pro else 0
    most = betaincinv(pro + 1, decisive - pro, 1 - tail) if pro < decisive else 1
    exact = 2 * bdtr(min(pro, decisive - pro), decisive, 0.5)
    mean, low, high, p_value = corrected_mean(cast, test_to_train)
    low = np.fmin(low, (2 * least - 1) * decisive / len(cast))
    high = np.fmax(high, (2 * most - 1) * decisive / len(cast))
    return Estimate(mean, max(low, -1), min(high, 1), min(np.fmax(p_value, exact), 1))


def across_datasets(effects: np.ndarray) -> Estimate:
    """The mean of independent data sets' effects, its t interval, and Wilcoxon's test."""
    if not len(effects):
        return Estimate(math.nan, math.nan, math.nan, 1.0)
    nonzero = effects[signs(effects) != 0].round(9)  # rounded, so that equal effects tie
    return corrected_mean(effects, 0)._replace(p_value=_wilcoxon(nonzero))


def _wilcoxon(effects: np.ndarray) -> float:
    """For a few, every choice of signs is tried. That spares a small study a slow import."""
    if len(effects) > 10:
        from scipy import stats

        return float(stats.wilcoxon(effects).pvalue)
    ranks = np.sign(np.subtract.outer(abs(effects), abs(effects))).sum(axis=1) + len(effects) + 1
    sums = np.array(list(product([-1, 1], repeat=len(effects)))) @ ranks
    return float(np.mean(np.abs(sums) >= abs(np.sign(effects) @ ranks)))


def kendalls_tau(complexities: np.ndarray, errors: np.ndarray) -> float:
    """Tau-b; 0 where either is the same for all trees."""
    a, b = (signs(np.subtract.outer(each, each)) for each in (complexities, errors))
    return float((a * b).sum() / (math.sqrt((a * a).sum() * (b * b).sum()) or 1))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction for several tests."""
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
    margin = error * stdtrit(n - 1, (1 + CONFIDENCE) / 2)
    p_value = 2 * stdtr(n - 1, -abs(mean) / error) if error else float(mean == 0)
    return Estimate(mean, mean - margin, mean + margin, p_value)


def chosen(complexities: np.ndarray) -> np.ndarray:
    """For splits by candidates, each candidate's chance of being chosen: tied ones share it."""
    least = complexities <= complexities.min(axis=1, keepdims=True) + _ROUNDING
    return least / least.sum(axis=1, keepdims=True)


def regrets(complexities: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """For each split, how much worse the simplest candidate does than the best."""
    return (chosen(complexities) * (errors - errors.min(axis=1, keepdims=True))).sum(axis=1)
