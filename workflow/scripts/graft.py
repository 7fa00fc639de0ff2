"""Extend each split's tree by grafting."""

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
    """Write the `grafted` form of `trees`, as `learner` would have made it in one step."""
    data = Table.load(table)
    parameters = dict(learner)
    estimator = parameters.pop("estimator")
    output_rule = learner_for(estimator, parameters).output_rule(data.schema)

    def extend(split: Split, model: Predictor) -> Predictor:
        training, weights = weigh(data.take(split.train), None, learner)
        tree = graft(model.tree, training, weights, learner["graft"])
        return Model(schema=data.schema, trees=(output_rule.scored(tree),), costs=output_rule.costs)

    pairs = zip(read_splits(splits), read_models(trees, data.schema), strict=True)
    write_models(grafted, (extend(split, model) for split, model in pairs))
