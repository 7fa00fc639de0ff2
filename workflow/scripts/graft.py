"""Extend each split's tree."""

from typing import Any

from occamtree.data.table import Table
from occamtree.learners import learner_for
from occamtree.learners.weights import weigh
from occamtree.models.model import Model
from occamtree.models.predictor import Predictor
from occamtree.study.files import Split, read_splits
from occamtree.study.tree_archive import read_models, write_models
from occamtree.trees.graft import graft


def run(table: str, splits: str, trees: str, grafted: str, learner: dict[str, Any]) -> None:
    data = Table.load(table)
    parameters = dict(learner)
    rule = learner_for(parameters.pop("estimator"), parameters).output_rule(data.schema)

    def extend(split: Split, model: Predictor) -> Predictor:
        rows, weights = weigh(data.take(split.train), None, learner)
        tree = graft(model.tree, rows, weights, learner["graft"])
        return Model(schema=data.schema, trees=(rule.scored(tree),), costs=rule.costs)

    write_models(grafted, map(extend, read_splits(splits), read_models(trees, data.schema)))
