"""Learn a tree from each split's training rows."""

from typing import Any

import numpy as np

from occamtree.data.hashing import hashed
from occamtree.data.table import Table
from occamtree.models.fit import fit_configured
from occamtree.models.predictor import Predictor
from occamtree.study.files import Split, read_splits
from occamtree.study.tree_archive import write_models

_HEAVIEST_WEIGHT = 64  # of a row in a pool, where the lightest is 1
_HASH_RANGE = 2.0**64


def run(table: str, splits: str, trees: str, learner: dict[str, Any], pool: int = 1) -> None:
    """Write each split's model to `trees`. In a `pool`, random weights make the trees differ."""
    data = Table.load(table)

    def fit(split: Split) -> Predictor:
        training = data.take(split.train)
        weights = random_weights(training, split.number) if pool > 1 else None
        return fit_configured(learner, training, weights)

    write_models(trees, (fit(split) for split in read_splits(splits)))


def random_weights(training: Table, tree_number: int) -> np.ndarray:
    """Return log-uniform weights for the rows of one tree of a pool.

    They come from a hash of each row, so equal rows weigh the same and full trees all fit alike.
    """
    uniform = hashed(*training.X.T, tree_number) / _HASH_RANGE
    return _HEAVIEST_WEIGHT**uniform
