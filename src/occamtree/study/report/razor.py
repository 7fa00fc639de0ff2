"""The verdict on the razor, in sentences that the run's own numbers choose."""

from typing import Any

import pandas as pd

from occamtree.complexity.measures import TEST_ROWS, measure_named
from occamtree.study.report.phrases import capital, counted, in_words, p_text, span
from occamtree.study.report.results import Results
from occamtree.study.report.titles import collection_title, learner_family
from occamtree.study.report.titles import measure_title as title
from occamtree.study.statistics import SIGNIFICANCE

HOLDS, FAILS, NO_EFFECT, NO_EVIDENCE = "holds", "fails", "no effect", "no evidence"
LEANS_FOR, LEANS_AGAINST = "leans for", "leans against"  # by the interval, but not by the test
SMALL = 0.1  # a mean vote that is surely nearer to 0 than this is no effect
_FEWEST = 6  # data sets; with fewer, Wilcoxon's p cannot fall below 0.05
_IN_FULL = 8  # tests; more are only listed
_SAID = {
    HOLDS: "the razor holds",
    FAILS: "the razor fails",
    LEANS_FOR: "the data lean toward the razor, short of significance",
    LEANS_AGAINST: "the data lean against the razor, short of significance",
    NO_EFFECT: "there is little or no effect",
    NO_EVIDENCE: "there is no evidence either way",
}


def outcome(test: Any) -> str:
    """Of a row of `Results.tests`."""
    if test.p_value < SIGNIFICANCE:
        return HOLDS if test.mean_vote > 0 else FAILS
    if test.vote_low > -SMALL and test.vote_high < SMALL:
        return NO_EFFECT
    return LEANS_FOR if test.vote_low > 0 else LEANS_AGAINST if test.vote_high < 0 else NO_EVIDENCE


def headline(results: Results) -> str:
    tests = results.tests
    if tests.empty:
        return "This study compares no pair of models, so it does not test the razor."
    found = pd.Series(map(outcome, tests.itertuples()), tests.index)
    if tests.measure.is_unique and len(tests) <= _IN_FULL:
        return _by_outcome(tests)
    if not found.isin([HOLDS, FAILS]).any():
        return f"None of the {len(tests)} tests is significant, for the razor or against it."
    if tests.measure.nunique() <= 4:
        parts = "By " + tests.measure.map(title)
    elif tests.collection.nunique() > 1:
        parts = (
            "On "
            + tests.collection.map(lambda name: collection_title(name) or "the other")
            + " data"
        )
    elif not (tests.p_holm < SIGNIFICANCE).any():
        return f"{capital(_tally(found))}. None of those survives a correction for so many tests."
    else:
        holds = (found == HOLDS).groupby(tests.measure, sort=False).sum()
        best = [title(name) for name in holds.index[holds == holds.max()]]
        most = f" It holds most often by {in_words(best)}." * int(holds.max() > 0 and len(best) < 4)
        return f"{capital(_tally(found))}.{most}"
    return " ".join(f"{part}, {_tally(own)}." for part, own in found.groupby(parts, sort=False))


def opening(results: Results) -> list[str]:
    """What backs the headline. Between them they count every row of the result tables."""
    if results.tests.empty:
        return []
    in_full = _comparisons(results) if len(results.tests) <= _IN_FULL else []
    return [*in_full, f"{_cautions(results)} {_alone(results)}"]


def details(results: Results) -> list[str]:
    if results.tests.empty:
        return []
    listed = _comparisons(results) if len(results.tests) > _IN_FULL else []
    return [*listed, _code(results), _holds(results)]


def comparison(results: Results, test: Any) -> str:
    baseline, candidate = results.models[test.baseline], results.models[test.candidate]
    pair = (
        f"a pool of {baseline} trees"
        if baseline == candidate
        else f"{candidate} against {baseline}"
    )
    where = collection_title(test.collection)
    return f"{capital(pair)}, on {counted(test.datasets, 'data set')}" + f" ({where})" * bool(where)


def _tally(found: pd.Series) -> str:
    holds, fails = (int(sum(found == each)) for each in (HOLDS, FAILS))
    failing = f" and fails in {fails}" * bool(fails)
    return f"the razor holds in {holds} of {counted(len(found), 'test')}{failing}"


def _comparisons(results: Results) -> list[str]:
    said, tests = [], results.tests
    for _, own in tests.groupby(["collection", "baseline", "candidate"], sort=False):
        heading = comparison(results, own.iloc[0])
        if len(tests) <= _IN_FULL:
            said += [f"{heading}:", *map(_in_full, own.itertuples())]
        else:
            said.append(f"{heading}. {_by_outcome(own)}")
    return said


def _by_outcome(tests: pd.DataFrame) -> str:
    sentences, found = [], pd.Series(map(outcome, tests.itertuples()), tests.index)
    for kind, said in _SAID.items():
        if names := list(map(title, tests.measure[found == kind])):
            many = len(names) > 4 and kind not in (HOLDS, FAILS)
            sentences.append(f"By {f'{len(names)} measures' if many else in_words(names)}, {said}.")
    return " ".join(sentences)


def _in_full(test: Any) -> str:
    vote = "tau" if test.baseline == test.candidate else "vote"
    figures = f"mean {vote} {test.mean_vote:+.2f}"
    if test.vote_low == test.vote_low:
        figures += f", 95% interval {test.vote_low:+.2f} to {test.vote_high:+.2f}"
    sides = f"{counted(test.datasets_for, 'data set')} for and {test.datasets_against} against, "
    return (
        f"By {title(test.measure)}, {_SAID[outcome(test)]}: "
        f"{sides * (test.datasets > 1)}{p_text(test.p_value)} ({figures})."
    )


def _cautions(results: Results) -> str:
    tests, said = results.tests, []
    clear = tests[tests.p_value < SIGNIFICANCE]
    if len(clear) and len(tests) > 1:
        said.append(
            f"After Holm's correction for all {len(tests)} tests, "
            f"{sum(clear.p_holm < SIGNIFICANCE)} "
            f"of the {len(clear)} with p below 0.05 remain."
        )
    if tests.datasets.between(2, _FEWEST - 1).any():
        said.append(f"A test across fewer than {_FEWEST} data sets cannot be significant.")
    if (tests.datasets == 1).any():
        said.append("One data set is little evidence, however often it is split.")
    names = clear.measure[clear.mean_vote > 0].unique()
    if peeking := [title(name) for name in names if measure_named(name).sees == TEST_ROWS]:
        some = in_words(peeking) if len(peeking) <= 3 else f"{len(peeking)} of these measures"
        said.append(f"The test labels go into {some}, which therefore cannot choose a tree.")
    return " ".join(said)


def _code(results: Results) -> str:
    rows = results.per_dataset.dropna(subset="code_error")
    if rows.empty:
        return ""
    test = results.tests.dropna(subset="code_error").iloc[0]
    said = "Conditional K borrows the accuracy of its code, which is a forest. "
    learners = results.settings["learners"].values()
    if any(learner_family(learner["estimator"]) == "occam" for learner in learners):
        said += (
            "The Occam tree is trained to agree with such a forest, so this measure favours it. "
        )
    is_rmse = results.error(rows.dataset.iloc[0], rows.baseline.iloc[0]).metric == "test_rmse"
    style = "{:.4g} (RMSE)" if is_rmse else "{:.1f}%"
    said += (
        f"For the first comparison, the code's own test error is {style.format(test.code_error)}, "
    )
    said += f"and the trees' {style.format(test.trees_error)}. "
    if not test.weak_code:
        return said + "On no data set does it predict worse than they do."
    return said + (
        f"It predicts worse than they do on {counted(test.weak_code, 'data set')}: "
        f"{test.weak_code_for:.0f} for the razor and {test.weak_code_against:.0f} against "
        f"({p_text(test.weak_code_p)}). Choosing data sets by that error leans against the razor."
    )


def _alone(results: Results) -> str:
    """How often a single data set is significant. On noise this is the rate of false alarms."""
    said = []
    for collection, rows in results.per_dataset.groupby("collection", sort=False):
        if len(results.per_dataset) > len(results.tests):
            clear, where = rows[rows.p_value < SIGNIFICANCE], collection_title(collection)
            said.append(
                f"{sum(clear.mean_vote > 0)} of {len(rows)} are for the razor and "
                f"{sum(clear.mean_vote < 0)} against" + f" ({where})" * bool(where)
            )
    start = "Of the tests on single data sets, each at 5% and allowing for overlapping splits, "
    return (start + "; ".join(said) + ".") * bool(said)


def _holds(results: Results) -> str:
    rows = results.headline
    if rows.empty or not measure_named(rows.measure.iloc[0]).takes_compressor:
        return ""
    holds, ties, coin = (100 * rows[name] / rows.splits for name in ("holds", "ties", "coin_holds"))
    said = (
        f"By the poster's count, which includes ties, the razor holds in {span(holds, '.0f')}% of "
        f"a data set's splits. Ties are {span(ties, '.0f')}%, so a coin would score "
        f"{span(coin, '.0f')}%."
    )
    if rows.reorder_noise.notna().all():
        said += (
            f" In a split the two trees' K are {span(rows.measure_gap, '.1f')} bytes apart on "
            "average. Merely reordering the rows inside the blocks moves K by "
            f"{span(rows.reorder_noise, '.1f')} bytes (standard deviation)."
        )
    return said
