"""Probes: made-up rows that lie among the real ones.

A probe is a copy of a training row with noise on its numbers, and with some of its levels taken
from other rows. It holds only values that the table has. A model's predictions for probes show how
it fills the space between the rows.
"""

import numpy as np

from occamtree.data.table import Table

_NOISE_SHARE = 0.45  # the noise's standard deviation, over its column's mean absolute deviation
_OUTER_SHARE = 0.05  # at each end of a column is left out of that, or a code like -999 would rule
_REDRAW_CHANCE = 0.15  # that a level is replaced with another probe's


def probes(
    table: Table, weights: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Return the cells of `count` probes. Rows are copied in proportion to their weights."""
    return probes_of(table, source_rows(weights, count), random)


def source_rows(weights: np.ndarray, count: int) -> np.ndarray:
    """Return `count` rows, by weight. Evenly spaced points follow it closer than random ones."""
    points = (np.arange(count) + 0.5) * (weights.sum() / max(count, 1))
    return np.searchsorted(weights.cumsum(), points).clip(max=len(weights) - 1)


def probes_of(table: Table, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return the cells of a probe for each of these rows."""
    cells = table.X[rows]
    for attribute, is_nominal in enumerate(table.schema.nominal):
        if is_nominal:
            _redraw_levels(cells[:, attribute], random)
        else:
            _move_numbers(cells[:, attribute], table.X[:, attribute], random)
    return cells


def _redraw_levels(levels: np.ndarray, random: np.random.Generator) -> None:
    """Replace a few of the levels, in place, with others drawn from among them."""
    is_redrawn = random.random(len(levels)) < _REDRAW_CHANCE
    donors = random.integers(len(levels), size=is_redrawn.sum())
    levels[is_redrawn] = levels[donors]


def _move_numbers(values: np.ndarray, column: np.ndarray, random: np.random.Generator) -> None:
    """Add noise to values of a training column, in place, and round them to values that it has."""
    ordered = np.sort(column[~np.isnan(column)])
    if len(ordered) == 0:
        return
    n_outer = int(_OUTER_SHARE * len(ordered))
    bulk = ordered.clip(ordered[n_outer], ordered[-1 - n_outer])
    scaled = bulk / len(bulk)  # dividing first keeps the sums from overflowing
    mean_deviation = np.abs(scaled - scaled.mean()).sum()
    with np.errstate(over="ignore"):  # an infinite result rounds to the last value
        moved = values + _NOISE_SHARE * mean_deviation * random.standard_normal(len(values))
    midpoints = ordered[:-1] / 2 + ordered[1:] / 2
    is_known = ~np.isnan(values)
    values[is_known] = ordered[midpoints.searchsorted(moved[is_known])]
