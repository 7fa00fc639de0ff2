"""The report's words follow the numbers."""

from types import SimpleNamespace

import pandas as pd
import pytest

from occamtree.study.report import razor
from occamtree.study.report.findings import prediction, selection


def results_of(*tests):
    columns = ["measure", "p_value", "mean_vote", "vote_low", "vote_high"]
    return SimpleNamespace(tests=pd.DataFrame(tests, columns=columns))


@pytest.mark.parametrize(
    ("tests", "headline"),
    [
        ([("nodes", 0.5, 0.1, -0.2, 0.4)], "By number of nodes, there is no evidence"),
        ([("nodes", 0.5, 0.0, -0.05, 0.05)], "little or no effect"),
        ([("nodes", 0.06, 0.2, 0.1, 0.3)], "lean toward the razor, short of significance"),
        ([("nodes", 0.01, -0.3, -0.5, -0.1)], "the razor fails"),
        (
            [("nodes", 0.5, 0, -1, 1), ("k_conditional", 0.01, 0.3, 0.1, 0.5)],
            "By conditional K, the razor holds. By number of nodes, there is no evidence",
        ),
        ([("mdl", 0.01, 0.3, 0.1, 0.5), ("mdl", 0.5, 0, -1, 1)], "holds in 1 of 2 tests"),
        ([], "does not test the razor"),
    ],
)
def test_the_headline_follows_the_tests(tests, headline):
    assert headline in razor.headline(results_of(*tests))


@pytest.mark.parametrize(
    ("regret", "headline"),
    [(1, "comes nearest"), (1.7, "than always taking a"), (3, "than chance")],
)
def test_selection_is_credited_only_if_it_beats_chance_and_every_fixed_learner(regret, headline):
    regrets = pd.DataFrame([{"random choice": 2, "mml": regret, "always a": 1.5, "always b": 2.5}])
    assert headline in selection(regrets)[0]


@pytest.mark.parametrize(
    ("accuracy", "headline"),
    [(70, "less accurate"), (89.5, "within a point"), (95, "more accurate")],
)
def test_prediction_is_set_against_the_tree(accuracy, headline):
    scores = {"ncd": accuracy, "tree": 90, "majority": 50, "nearest_neighbour": 85}
    rows = [{"method": name, "accuracy": each, "tie_rate": 0} for name, each in scores.items()]
    assert headline in prediction(pd.DataFrame(rows).assign(family="a"))[0]
