"""Learn a tree from each split's training rows."""

from typing import Any

from occamtree.data.table import Table
from occamtree.models.fit import fit_configured
from occamtree.study.files import read_splits
from occamtree.study.tree_archive import write_models


def run(table: str, splits: str, trees: str, learner: dict[str, Any]) -> None:
    data = Table.load(table)
    models = (fit_configured(learner, data.take(split.train)) for split in read_splits(splits))
    write_models(trees, models)
