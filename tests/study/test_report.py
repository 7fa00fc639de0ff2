"""The report's words follow the numbers."""

import pandas as pd
import pytest

from occamtree.study.report.findings import prediction, selection
from occamtree.study.report.wording import headline as headline_of
from occamtree.study.statistics import support_share


def verdict(dataset, supports, contradicts):
    share, ties = support_share(supports, contradicts), 100 - supports - contradicts
    return {
        **{
            "dataset": dataset,
            "baseline": "a",
            "candidate": "b",
            "measure": "nodes",
            "splits": 100,
        },
        **{
            "ties": ties,
            "supports": supports,
            "contradicts": contradicts,
            "holds": ties + supports,
        },
        **{"coin_holds": 50 + ties / 2, "support_share": share.value, "p_holm": share.p_value},
        **{"error_low": -1, "error_high": 1, "beyond_window": 0},
    }


@pytest.mark.parametrize(
    ("votes", "headline"),
    [
        ([(11, 9)], "no evidence"),
        ([(0, 0)], "every split is a tie"),
        (
            [(60, 5), (10, 10)],
            "1 of 2 data sets, the tree with the smaller number of nodes tends to predict better",
        ),
        ([(5, 60)], "tends to predict worse"),
        ([(60, 5), (5, 60)], "better on set0, and worse on set1"),
        ([], "does not test the razor"),
    ],
)
def test_the_headline_follows_the_votes(votes, headline):
    rows = [verdict(f"set{number}", *each) for number, each in enumerate(votes)]
    assert headline in headline_of(pd.DataFrame(rows))


@pytest.mark.parametrize(("regret", "headline"), [(1, "by mml comes nearest"), (3, "No measure")])
def test_selection_is_credited_only_if_it_beats_chance(regret, headline):
    rows = [
        {"measure": name, "regret": each, "low": 0, "high": 0}
        for name, each in [("random", 2), ("mml", regret)]
    ]
    assert headline in selection(pd.DataFrame(rows))[0]


@pytest.mark.parametrize(("accuracy", "headline"), [(70, "less accurate"), (95, "at least as")])
def test_prediction_is_set_against_the_tree(accuracy, headline):
    scores = {"ncd": accuracy, "tree": 90, "majority": 50, "nearest_neighbour": 85}
    rows = [{"method": name, "accuracy": each, "tie_rate": 0} for name, each in scores.items()]
    assert headline in prediction(pd.DataFrame(rows))[0]
