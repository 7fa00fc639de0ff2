"""The statistics of a fair verdict.

Two models are compared on each split of a data set. The split *votes* 1 if the more complex one
has more test error, -1 if it has less, and 0 if either difference is nil. The razor claims that
the mean vote is positive.

Splits share most of their rows, so they are not independent. After Nadeau and Bengio (2003), the
variance of the mean of n differences with sample variance s² is taken to be

    (1/n + n_test/n_train) s².

Data sets are independent, so their effects get the plain t interval and Wilcoxon's test.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, betaincinv, stdtr, stdtrit

CONFIDENCE = 0.95
SIGNIFICANCE = 0.05

# A difference that shows only after this many decimals comes from rounding.
_DECIMALS = 9
_ROUNDING = 1e-9
_MOST_TO_ENUMERATE = 10  # effects, for which Wilcoxon's test tries all 2^n choices of signs


class Estimate(NamedTuple):
    """A mean, its confidence interval, and the two-sided p-value for a true mean of 0."""

    value: float
    low: float
    high: float
    p_value: float


def votes(complexity_change: np.ndarray, error_change: np.ndarray) -> np.ndarray:
    """Return each split's vote: 1 if complexity and error move the same way, -1 if apart, or 0."""
    return signs(complexity_change) * signs(error_change)


def signs(values: np.ndarray) -> np.ndarray:
    """Return the sign of each value, with 0 for one that is within rounding of 0."""
    return np.sign(np.where(np.abs(values) <= _ROUNDING, 0.0, values))


def corrected_mean(differences: np.ndarray, test_to_train: float) -> Estimate:
    """Return a t test of the mean, with the variance widened for overlapping training sets."""
    n = len(differences)
    mean = float(differences.mean())
    if n < 2:
        return Estimate(mean, low=math.nan, high=math.nan, p_value=math.nan)
    standard_error = math.sqrt((1 / n + test_to_train) * differences.var(ddof=1))
    margin = standard_error * stdtrit(n - 1, (1 + CONFIDENCE) / 2)
    if standard_error == 0:
        p_value = 1.0 if mean == 0 else 0.0
    else:
        p_value = 2 * stdtr(n - 1, -abs(mean) / standard_error)
    return Estimate(mean, low=mean - margin, high=mean + margin, p_value=p_value)


def mean_vote(split_votes: np.ndarray, test_to_train: float) -> Estimate:
    """Estimate the mean of one data set's votes, allowing for the overlap of its splits.

    A few equal votes have no variance, so this never claims more than the exact binomial test
    would if the splits were independent.
    """
    if not split_votes.any():
        unseen_share = 1 - (1 - CONFIDENCE) ** (1 / len(split_votes))  # of votes other than 0
        return Estimate(0.0, low=-unseen_share, high=unseen_share, p_value=1.0)
    corrected = corrected_mean(split_votes, test_to_train)
    exact = _binomial_mean_vote(split_votes)
    # With one split the t test is NaN, which `fmin` and `fmax` ignore.
    low = np.fmin(corrected.low, exact.low)
    high = np.fmax(corrected.high, exact.high)
    p_value = np.fmax(corrected.p_value, exact.p_value)
    return Estimate(corrected.value, low=max(low, -1), high=min(high, 1), p_value=min(p_value, 1))


def _binomial_mean_vote(split_votes: np.ndarray) -> Estimate:
    """Estimate the mean of independent votes by the sign test and Clopper and Pearson's interval.

    If a share q of the decisive votes is for the razor, their mean is 2q - 1.
    """
    n_decisive = np.count_nonzero(split_votes)
    n_for = np.count_nonzero(split_votes > 0)
    n_against = n_decisive - n_for
    tail = (1 - CONFIDENCE) / 2
    least_share = betaincinv(n_for, n_against + 1, tail) if n_for else 0
    greatest_share = betaincinv(n_for + 1, n_against, 1 - tail) if n_against else 1
    return Estimate(
        (n_for - n_against) / len(split_votes),
        low=(2 * least_share - 1) * n_decisive / len(split_votes),
        high=(2 * greatest_share - 1) * n_decisive / len(split_votes),
        p_value=2 * bdtr(min(n_for, n_against), n_decisive, 0.5),
    )


def across_datasets(effects: np.ndarray) -> Estimate:
    """Return the mean of independent data sets' effects, its t interval, and Wilcoxon's p."""
    if len(effects) == 0:
        return Estimate(math.nan, low=math.nan, high=math.nan, p_value=1.0)
    nonzero = effects[signs(effects) != 0].round(_DECIMALS)  # rounded, so that equal effects tie
    return corrected_mean(effects, test_to_train=0)._replace(p_value=_wilcoxon(nonzero))


def _wilcoxon(effects: np.ndarray) -> float:
    """Return the two-sided p-value of the signed-rank test.

    For a few effects every choice of signs is tried. That spares a small study a slow import.
    """
    n = len(effects)
    if n > _MOST_TO_ENUMERATE:
        from scipy import stats

        return float(stats.wilcoxon(effects).pvalue)
    sizes = np.abs(effects)
    smaller_minus_larger = np.sign(np.subtract.outer(sizes, sizes)).sum(axis=1)
    doubled_ranks = smaller_minus_larger + n + 1  # whole numbers, even where ties share a rank
    observed_sum = np.sign(effects) @ doubled_ranks
    possible_sums = np.array(list(product([-1, 1], repeat=n))) @ doubled_ranks
    return float(np.mean(np.abs(possible_sums) >= abs(observed_sum)))


def kendalls_tau(complexities: np.ndarray, errors: np.ndarray) -> float:
    """Return Kendall's tau-b, or 0 where either quantity is the same for all trees."""
    complexity_order = signs(np.subtract.outer(complexities, complexities))
    error_order = signs(np.subtract.outer(errors, errors))
    untied_pairs = math.sqrt((complexity_order**2).sum() * (error_order**2).sum())
    if untied_pairs == 0:
        return 0.0
    return float((complexity_order * error_order).sum() / untied_pairs)


def holm(p_values: np.ndarray) -> np.ndarray:
    """Apply Holm's correction for several tests.

    The smallest of n p-values is multiplied by n, the next by n - 1, and so on, in such a way that
    their order is kept.
    """
    order = np.argsort(p_values)
    factors = np.arange(len(p_values), 0, -1)
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * factors)
    return corrected.clip(max=1)


def regrets(complexities: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """For each split, return how much worse the simplest candidate does than the best.

    Both arrays are by split and candidate. Candidates that tie are equally likely to be chosen.
    """
    is_simplest = complexities <= complexities.min(axis=1, keepdims=True) + _ROUNDING
    chances = is_simplest / is_simplest.sum(axis=1, keepdims=True)
    excess_errors = errors - errors.min(axis=1, keepdims=True)
    return (chances * excess_errors).sum(axis=1)
