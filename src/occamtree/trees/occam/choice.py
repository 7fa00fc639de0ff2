"""Choosing the size. Each doubling of the leaves must pay for itself on rows held out."""

from typing import NamedTuple

import numpy as np

from occamtree.trees.occam.loss import Loss, ratio
from occamtree.trees.occam.rows import Rows
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.route import apply
from occamtree.trees.tree import TOLERANCE

RANKING = 1.0  # the weight of the Brier score, which is less noisy than the mistakes
EVIDENCE = 1.5  # standard errors by which some size must beat a single leaf
_PRIOR_ROWS = 8
_ALWAYS_KEPT = 16  # leaves


class HeldOut(NamedTuple):
    """Weighted sums over held-out rows. All but the first two are by size."""

    weight: float
    squared_weight: float
    errors: np.ndarray
    losses: np.ndarray
    squares: np.ndarray  # of the losses
    gain_squares: np.ndarray  # of their differences from a single leaf's


def blended(loss: Loss, real: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """Each node's real totals, plus a few rows that are spread as its probes."""
    return real + _PRIOR_ROWS * ratio(taught, loss.weights(taught))


def held_out(
    loss: Loss, totals: np.ndarray, prunings: Prunings, budgets: list[int], test: Rows
) -> HeldOut:
    (table, weights), sums = test, []
    rule, decisions = loss.rule(totals), loss.decisions(totals)
    leaves = apply(prunings.whole, table.X)
    alone = loss.of_rows(rule, np.zeros_like(leaves), table.y)
    for budget in budgets:
        nodes = prunings.holders(budget)[leaves]
        own = loss.of_rows(rule, nodes, table.y)
        errors = decisions[nodes] != table.y if table.schema.target.discrete else own
        sums.append([(weights * each).sum() for each in (errors, own, own**2, (own - alone) ** 2)])
    rows = weights if table.sizes is None else table.sizes
    return HeldOut(weights.sum(), (weights**2 / rows).sum(), *np.transpose(sums))


def chosen(
    trials: list[HeldOut], budgets: list[int], taught: np.ndarray, loss: Loss, free: bool
) -> tuple[int, int, np.ndarray]:
    """The positions of the chosen size and of the largest worth keeping, and each size's error.

    `taught` is each size's loss on real rows and probes, which smooths the noisy held-out curve.
    Within a budget that the user gave, leaves are `free`.
    """
    last = len(budgets) - 1
    if not trials:  # all the rows are one unit, so nothing can be held out
        return last * free, last, np.full(len(budgets), np.nan)
    total = HeldOut._make(np.sum(field, axis=0) for field in zip(*trials, strict=True))
    errors, losses, squares, gain_squares = np.array(total[2:]) / total.weight
    gains, scores = losses[0] - losses, losses + loss.taught_weight * taught
    variances = np.array([squares - losses**2, gain_squares - gains**2]).clip(0)
    noise = np.sqrt(variances * total.squared_weight) / total.weight
    price = TOLERANCE * losses[0] + (0 if free else loss.price(noise[:, losses.argmin()].min()))
    pick = int((scores + price * np.log2(budgets)).argmin())
    if free:
        return pick, last, errors
    kept = int(np.searchsorted(budgets, max(_ALWAYS_KEPT, 2 * budgets[scores.argmin()])))
    return pick if (gains > EVIDENCE * noise[1]).any() else 0, min(kept, last), errors
