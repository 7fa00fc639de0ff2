"""Cross-validate a model within each split's training rows."""

from typing import Any

import numpy as np

from occamtree.data.splitter import Splitter
from occamtree.data.table import Table
from occamtree.models.fit import fit_configured
from occamtree.models.scoring import error_of, row_losses
from occamtree.study.files import read_splits, write_json

FOLDS = 5


def run(table: str, splits: str, errors: str, learner: dict[str, Any], seed: int) -> None:
    data, records = Table.load(table), []
    for split in read_splits(splits):
        training, losses = data.take(split.train), []
        splitter = Splitter(training)
        for number in range(FOLDS):
            held = splitter.fold(seed, split.number * FOLDS + number, FOLDS)
            model = fit_configured(learner, training.take(~held))
            test = training.take(held)
            losses.append(row_losses(model.predictions(test.X), test))
        records.append({"split": split.number, "cv_error": error_of(np.concatenate(losses))})
    write_json(errors, records)
