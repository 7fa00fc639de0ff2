"""Probes: made-up rows that lie among the real ones.

A probe is a copy of a training row with noise on its numbers, and with some of its levels taken
from other rows. A forest's predictions for probes show how it fills the space between the rows.
"""

import numpy as np

from occamtree.data.table import Table

# The standard deviation of the noise on a number, as a share of its column's mean absolute
# deviation.
_NOISE_SHARE = {"classification": 0.4, "regression": 0.2}
_REDRAW_CHANCE = 0.15  # that a level is replaced with another probe's


def probes(
    table: Table, weights: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Return the cells of `count` probes. Rows are copied in proportion to their weights."""
    # Evenly spaced points on the cumulative weight follow the weights closer than random ones.
    points = (np.arange(count) + 0.5) * (weights.sum() / count)
    rows = np.searchsorted(weights.cumsum(), points)

    noise_share = _NOISE_SHARE[table.schema.task]
    cells = np.empty((count, table.X.shape[1]), order="F")
    for attribute, is_nominal in enumerate(table.schema.nominal):
        column = table.X[:, attribute]
        values = cells[:, attribute]
        values[:] = column[rows]
        if is_nominal:
            _redraw_levels(values, random)
        else:
            _add_noise(values, column, noise_share, random)
    return cells


def _redraw_levels(levels: np.ndarray, random: np.random.Generator) -> None:
    """Replace a few of the levels, in place, with others drawn from among them."""
    is_redrawn = random.random(len(levels)) < _REDRAW_CHANCE
    donors = random.integers(len(levels), size=is_redrawn.sum())
    levels[is_redrawn] = levels[donors]


def _add_noise(
    values: np.ndarray, column: np.ndarray, noise_share: float, random: np.random.Generator
) -> None:
    """Add normal noise, in place, to values that were copied from a training column.

    They stay within the column's range, and stay whole if all of it is. Missing ones stay missing.
    """
    known = column[~np.isnan(column)]
    if len(known) == 0:
        return
    scaled = known / len(known)  # dividing first keeps the sums from overflowing
    mean_deviation = np.abs(scaled - scaled.mean()).sum()
    with np.errstate(over="ignore"):  # an infinite result is clipped below
        values += noise_share * mean_deviation * random.standard_normal(len(values))
    values.clip(known.min(), known.max(), out=values)
    if (known == known.round()).all():
        values.round(out=values)
