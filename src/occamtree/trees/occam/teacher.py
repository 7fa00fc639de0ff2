"""The rows that the tree is fitted to: the real ones, and probes that a forest has labelled."""

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.forest.predict import ForestParams, forest_predictions
from occamtree.trees.forest.probes import probes
from occamtree.trees.occam.rows import Rows

TREES, LEAF_WEIGHT, TRIES = 72, 4, {"classification": 1.5, "regression": 3}
MOST_PROBES, PROBES_PER_ROW = 8_000, 30
FADING_FROM = 3_000  # rows; the more there are beyond these, the fewer probes they need
PROBE_WEIGHT = 3  # all probes weigh at most this many times the real rows
SHARPNESS = 4  # a forest's shares are too even, so a probe follows this power of them,
SOFT = 0.3  # but for this part of its weight
_LIGHTEST = 0.15  # a probe's second class has this share, or else is left to chance
_MOST_CELLS = 5_000_000  # of the probes, or of their class shares


def taught(real: Rows, costs: np.ndarray | None, seed: int, effort: float = 1) -> Rows:
    """`effort` is the share of the usual probes and trees. The rows must be in a random order."""
    (table, weights), n_rows = real, len(real.table)
    count = min(MOST_PROBES * min(1, FADING_FROM / n_rows), PROBES_PER_ROW * n_rows)
    count = min(count, _MOST_CELLS / max(table.X.shape[1], len(table.schema.target.levels)))
    if count < n_rows / 10:  # too few to matter
        return Rows(Table(table.schema, table.X, table.y), weights)
    share = min(PROBE_WEIGHT, count / n_rows)
    random, count = np.random.default_rng(seed), max(1, round(count * effort))
    cells = probes(table, weights, count, random)
    forest = ForestParams(round(TREES * effort), TRIES[table.schema.task], LEAF_WEIGHT)
    said = forest_predictions(table, weights, cells, forest, int(random.integers(2**40)))
    rows, y, parts = np.arange(count), said[:, 0], np.ones(count)
    if table.schema.target.discrete:
        rows, y, parts = _labelled(_sharpened(said, costs), random)
    both = Table(table.schema, np.vstack([table.X, cells[rows]]), np.append(table.y, y))
    return Rows(both, np.append(weights, parts * (share * weights.sum() / count)))


def _sharpened(shares: np.ndarray, costs: np.ndarray | None) -> np.ndarray:
    """The class of least cost gains, and the order of the rows stays."""
    stakes = 1.0 if costs is None else (costs.sum(axis=1) / costs.sum()).clip(1e-12)
    sharp = shares**SHARPNESS * stakes ** (SHARPNESS - 1)
    return SOFT * shares + (1 - SOFT) * sharp / sharp.sum(axis=1, keepdims=True)


def _labelled(shares: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Each probe as a row of its likeliest class, and at most one row drawn from the others."""
    every, first = np.arange(len(shares)), shares.argmax(axis=1)
    most = shares[every, first]
    shares[every, first] = 0
    rest = np.maximum(1 - most, _LIGHTEST)
    second = (shares.cumsum(axis=1) <= (rest * random.random(len(every)))[:, None]).sum(axis=1)
    drawn = second < shares.shape[1]
    rows, y = np.append(every, every[drawn]), np.append(first, second[drawn]).astype(np.int32)
    return rows, y, np.append(most, rest[drawn])
