"""Extend each split's tree."""

from typing import Any

import numpy as np

from occamtree.data.table import Table
from occamtree.learners.weights import weigh_classes
from occamtree.models.model import Model, Predictor
from occamtree.study.files import Split, read_splits
from occamtree.study.tree_archive import read_models, write_models
from occamtree.trees.graft import graft


def run(table: str, splits: str, trees: str, grafted: str, learner: dict[str, Any]) -> None:
    data = Table.load(table)

    def extend(split: Split, model: Predictor) -> Model:
        rows, ones = data.take(split.train), np.ones(len(split.train))
        rows, weights = weigh_classes(rows, ones, learner.get("class_weight"))
        tree = graft(model.single_tree(), rows, weights, learner["graft"])
        return Model(schema=data.schema, tree=tree)

    write_models(grafted, map(extend, read_splits(splits), read_models(trees, data.schema)))
