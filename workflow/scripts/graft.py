"""Extend each split's tree."""

from dataclasses import replace
from typing import Any

from occamtree.data.table import Table
from occamtree.learners.weights import weigh
from occamtree.models.model import Predictor
from occamtree.study.files import Split, read_splits
from occamtree.study.tree_archive import read_models, write_models
from occamtree.trees.graft import graft


def run(table: str, splits: str, trees: str, grafted: str, learner: dict[str, Any]) -> None:
    data = Table.load(table)

    def extend(split: Split, model: Predictor) -> Predictor:
        rows, weights = weigh(data.take(split.train), None, learner)
        tree = graft(model.single_tree(), rows, weights, learner["graft"])
        return replace(model, tree=tree)

    write_models(grafted, map(extend, read_splits(splits), read_models(trees, data.schema)))
