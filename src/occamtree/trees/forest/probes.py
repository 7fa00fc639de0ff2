"""Probes: made-up rows that lie among the real ones."""

import numpy as np

from occamtree.data.table import Table

# The noise on a value, as a share of its column's mean absolute deviation.
JITTER = {"classification": 0.4, "regression": 0.2}
REDRAWN = 0.15  # the chance that a level is another row's


def probes(
    table: Table, weights: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Training rows, taken by weight and then disturbed.

    A value stays within its column's range, and stays whole if all are. A gap stays a gap.
    """
    rows = np.searchsorted(weights.cumsum(), (np.arange(count) + 0.5) * (weights.sum() / count))
    cells = np.empty((count, table.X.shape[1]), order="F")
    for nominal, column, made in zip(table.schema.nominal, table.X.T, cells.T, strict=True):
        made[:] = column[rows]
        if nominal:
            redrawn = random.random(count) < REDRAWN
            made[redrawn] = made[random.integers(count, size=redrawn.sum())]
        elif len(known := column[~np.isnan(column)]):
            deviation = np.abs(known / len(known) - (known / len(known)).mean()).sum()
            with np.errstate(over="ignore"):
                made += JITTER[table.schema.task] * deviation * random.standard_normal(count)
            made.clip(known.min(), known.max(), out=made)
            if (known == known.round()).all():
                made.round(out=made)
    return cells
