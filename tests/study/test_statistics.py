import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from occamtree.data.splits import fold, holdout
from occamtree.study.statistics import corrected_mean, holm, regrets, support_share
from occamtree.study.summaries import verdict
from workflow.scripts.compress import reorderings


@given(st.integers(0, 300), st.integers(0, 300))
def test_the_exact_test_and_interval_follow_their_definitions(supports, contradicts):
    n, (_, low, high, p_value) = supports + contradicts, support_share(supports, contradicts)
    tail = sum(math.comb(n, k) for k in range(min(supports, contradicts) + 1)) / 2**n
    assert p_value == pytest.approx(min(1, 2 * tail))
    assert stats.binom.sf(supports - 1, n, low) == pytest.approx(0.025 if supports else 1)
    assert stats.binom.cdf(supports, n, high) == pytest.approx(0.025 if contradicts else 1)


def test_the_corrected_mean_is_a_t_test_with_a_wider_variance():
    differences = np.random.default_rng(0).normal(0.3, 1, 40)
    plain = stats.ttest_1samp(differences, 0)
    assert corrected_mean(differences, 0)[1:] == pytest.approx(
        (*plain.confidence_interval(), plain.pvalue)
    )
    expected = 2 * stats.t.sf(plain.statistic / np.sqrt(1 + 40 / 4), 39)
    assert corrected_mean(differences, 1 / 4).p_value == pytest.approx(expected)


def test_holm_worked_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_tied_candidates_share_the_regret():
    assert regrets(
        np.array([[1, 1, 2], [3, 2, 1]]), np.array([[10, 14, 8], [5, 6, 5]])
    ).tolist() == [4, 0]


def test_the_error_itself_always_supports_the_razor_and_noise_half_the_time():
    random, n = np.random.default_rng(0), 4000
    models = [
        {
            "test_error": random.integers(5, size=n),
            "noise": random.random(n),
            "partition": np.zeros(n),
            "n_test": np.ones(n),
            "n_train": np.ones(n),
        }
        for _ in range(2)
    ]
    models = list(map(pd.DataFrame, models))
    perfect, noise = verdict(*models, "test_error"), verdict(*models, "noise")
    assert (perfect["support_share"], perfect["holds"]) == (1, n)
    assert noise["support_share"] == pytest.approx(0.5, abs=0.03)
    assert noise["holds"] == pytest.approx(noise["coin_holds"], rel=0.04)


def test_reordering_keeps_each_block():
    text = b"a\nb\nc\nd\ne\n\nf\n\ng\nh\ni\n"
    shuffles = reorderings(text, 0, 0)
    assert len({text, *shuffles}) > 2
    for each in shuffles:
        assert [sorted(block.split()) for block in each.split(b"\n\n")] == [
            b.split() for b in text.split(b"\n\n")
        ]


def test_splits_come_from_a_stream_that_never_changes():
    assert np.flatnonzero(holdout(20, 0, 0, 0.8)).tolist() == [5, 9, 12, 16]
    assert holdout(768, 3, 9, 0.8).sum() == 154
    assert (sum(fold(23, 0, number, 10) for number in range(10, 20)) == 1).all()
