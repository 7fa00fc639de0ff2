import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from occamtree.data.splits import fold, holdout
from occamtree.study.statistics import (
    across_datasets,
    corrected_mean,
    holm,
    kendalls_tau,
    mean_vote,
    regrets,
)
from occamtree.study.verdicts import across, as_verdicts, verdict
from workflow.scripts.compress import reorderings


@given(st.integers(0, 60), st.integers(0, 60), st.integers(1, 60))
def test_a_mean_vote_claims_no_more_than_either_test(supports, contradicts, ties):
    cast = np.repeat([1.0, -1, 0], [supports, contradicts, ties])
    mean, low, high, p_value = mean_vote(cast, 1 / 4)
    assert -1 <= low <= mean <= high <= 1
    assert (p_value < 0.05) == (low > 0 or high < 0)
    if supports + contradicts:
        exact = stats.binomtest(supports, supports + contradicts).pvalue
        assert p_value == pytest.approx(max(exact, corrected_mean(cast, 1 / 4).p_value))


def test_a_few_equal_votes_are_no_evidence():
    assert mean_vote(np.ones(3), 1 / 4).p_value == pytest.approx(1 / 4)


@given(st.lists(st.sampled_from([-3.0, -2, -1, 1, 2, 3, 4]), min_size=2, max_size=5))
def test_wilcoxons_test_is_scipys(effects):
    expected = stats.wilcoxon(effects, method=stats.PermutationMethod()).pvalue
    assert across_datasets(np.array(effects)).p_value == pytest.approx(expected)


def test_across_data_sets_worked_by_hand():
    assert across_datasets(np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0])).p_value == 2 / 2**6
    assert across_datasets(np.zeros(9)) == (0, 0, 0, 1)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=30))
def test_tau_is_scipys(pairs):
    a, b = np.array(pairs).T
    assert kendalls_tau(a, b) == pytest.approx(np.nan_to_num(stats.kendalltau(a, b).statistic))


def test_related_data_sets_count_once():
    families = dict(zip("abcd", "xxyz", strict=True))
    questions = {name: {"family": each, "collection": ""} for name, each in families.items()}
    rows = pd.DataFrame({"dataset": list("abcd"), "tau": [0.9, -0.1, 0.2, -0.3]})
    rows = rows.assign(model="m", measure="k", trees_error=10, code_error=[5, 5, 20, 5])
    (found,) = across(as_verdicts(rows), questions).itertuples()
    assert (found.datasets, found.datasets_for, found.datasets_against) == (3, 2, 1)
    assert found.mean_vote == pytest.approx(0.1)
    assert (found.weak_code, found.weak_code_for) == (1, 1)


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
