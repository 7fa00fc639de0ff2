"""Learn a tree from each split's training rows."""

from pathlib import Path
from typing import Any

import numpy as np

from occamtree.data.table import Table
from occamtree.study.forest import write_trees
from occamtree.study.records import read_splits
from occamtree.trees.foreign import learn_with_scikit_learn
from occamtree.trees.learn import learner_for
from occamtree.trees.tree import Tree


def run(table: Path, splits: Path, trees: Path, learner: dict[str, Any]) -> None:
    data = Table.load(table)
    write_trees(trees, (learn(learner, data.take(split.train)) for split in read_splits(splits)))


def learn(learner: dict[str, Any], training: Table) -> Tree:
    if learner["estimator"] == "sklearn":
        return learn_with_scikit_learn(training)
    return learner_for(learner["estimator"], learner).learn(training, np.ones(len(training)))
