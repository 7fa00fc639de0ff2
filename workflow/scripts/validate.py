"""Cross-validate a model within each split's training rows."""

from typing import Any

import numpy as np

from occamtree.data.splitter import Splitter
from occamtree.data.table import Table
from occamtree.models.fit import fit_configured
from occamtree.study.files import read_splits, write_json
from occamtree.trees.scoring import error_of, row_losses

FOLDS = 5


def run(table: str, splits: str, errors: str, learner: dict[str, Any], seed: int) -> None:
    """Write each split's cross-validated error to `errors`."""
    data = Table.load(table)
    records = []
    for split in read_splits(splits):
        error = _cross_validated_error(learner, data.take(split.train), seed, split.number)
        records.append({"split": split.number, "cv_error": error})
    write_json(errors, records)


def _cross_validated_error(
    learner: dict[str, Any], training: Table, seed: int, split_number: int
) -> float:
    """Return the error over all rows, each predicted by a model that did not learn from it."""
    splitter = Splitter(training)
    first_fold = split_number * FOLDS  # so that each split deals its rows anew
    losses = []
    for fold_number in range(first_fold, first_fold + FOLDS):
        is_held_out = splitter.fold(seed, fold_number, FOLDS)
        model = fit_configured(learner, training.take(~is_held_out))
        held_out = training.take(is_held_out)
        losses.append(row_losses(model.predictions(held_out.X), held_out))
    return error_of(np.concatenate(losses))
