"""Learn a tree from each split's training rows."""

from typing import Any

import numpy as np

from occamtree.data.hashing import hashed
from occamtree.data.table import Table
from occamtree.models.fit import fit_configured
from occamtree.models.predictor import Predictor
from occamtree.study.files import Split, read_splits
from occamtree.study.tree_archive import write_models

_HEAVIEST = 64  # times the lightest row, in a pool


def run(table: str, splits: str, trees: str, learner: dict[str, Any], pool: int = 1) -> None:
    data = Table.load(table)

    def fit(split: Split) -> Predictor:
        training = data.take(split.train)
        weights = random_weights(training, split.number) if pool > 1 else None
        return fit_configured(learner, training, weights)

    write_models(trees, map(fit, read_splits(splits)))


def random_weights(training: Table, number: int) -> np.ndarray:
    """They make a pool's trees differ. Equal rows weigh the same, so full trees fit alike."""
    return _HEAVIEST ** (hashed(*training.X.T, number) / 2.0**64)
