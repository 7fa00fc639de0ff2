"""Cross-validate a model within each split's training rows."""

from pathlib import Path
from typing import Any

import numpy as np

from occamtree.data.splits import fold
from occamtree.data.table import Table
from occamtree.study.records import read_splits, write_json
from occamtree.study.stages.train import learn
from occamtree.trees.error import error_of, losses
from occamtree.trees.graft import graft

FOLDS = 5


def run(
    table: Path, splits: Path, errors: Path, learner: dict[str, Any], method: str | None, seed: int
) -> None:
    data, records = Table.load(table), []
    for split in read_splits(splits):
        training, held_losses = data.take(split.train), []
        for number in range(FOLDS):
            held = fold(len(training), seed, split.number * FOLDS + number, FOLDS)
            rest = training.take(~held)
            tree = learn(learner, rest)
            tree = graft(tree, rest, np.ones(len(rest)), method) if method else tree
            held_losses.append(losses(tree, training.take(held)))
        records.append({"split": split.number, "cv_error": error_of(np.concatenate(held_losses))})
    write_json(errors, records)
