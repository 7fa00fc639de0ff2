"""The verdict on the razor, in sentences that the run's own numbers choose."""

from typing import Any

import pandas as pd

from occamtree.complexity.measures import TEST_ROWS, measure_named
from occamtree.study.report.phrases import counted, in_words, p_text, span
from occamtree.study.report.results import Results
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
        return "This study has one model for each data set, so it does not test the razor."
    found = pd.Series(map(outcome, tests.itertuples()), tests.index)
    if tests.measure.is_unique and len(tests) <= _IN_FULL:
        return " ".join(f"{each[0].upper()}{each[1:]}." for each in _by_outcome(tests, found))
    holds, fails = (int(sum(found == each)) for each in (HOLDS, FAILS))
    if not holds + fails:
        return f"None of the {len(tests)} tests is significant, for the razor or against it."
    shares = (found == HOLDS).groupby(tests.measure, sort=False).sum()
    best = [title(name) for name in shares.index[shares == shares.max()]]
    most = f" It holds most often by {in_words(best)}." * (holds > 0 and len(best) <= 3)
    return f"The razor holds in {holds} of {len(tests)} tests, and fails in {fails}.{most}"


def paragraphs(results: Results) -> list[str]:
    """One for each comparison, and then what qualifies them."""
    said, tests = [], results.tests
    for _, own in tests.groupby(["collection", "baseline", "candidate"], sort=False):
        if len(tests) <= _IN_FULL:
            body = " ".join(_in_full(results, each) for each in own.itertuples())
        else:
            found = pd.Series(map(outcome, own.itertuples()), own.index)
            body = " ".join(f"{each[0].upper()}{each[1:]}." for each in _by_outcome(own, found))
        said.append(f"{comparison(own.iloc[0])}. {body}")
    if tests.empty:
        return said
    return [*said, _cautions(results), _code(results), _alone(results), _holds(results)]


def comparison(test: Any) -> str:
    pair = f"{test.candidate} against {test.baseline}"
    pair = f"A pool of {test.baseline} trees" if test.baseline == test.candidate else pair
    where = test.collection.replace("+", " ").strip()
    return f"{pair}, on {counted(test.datasets, 'data set')}" + f" ({where})" * bool(where)


def title(measure: str) -> str:
    return measure_named(measure).title


def _by_outcome(tests: pd.DataFrame, found: pd.Series) -> list[str]:
    sentences = []
    for kind, said in _SAID.items():
        if names := list(map(title, tests.measure[found == kind])):
            many = len(names) > 4 and kind not in (HOLDS, FAILS)
            sentences.append(f"by {f'{len(names)} measures' if many else in_words(names)}, {said}")
    return sentences


def _in_full(results: Results, test: Any) -> str:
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
    rows = results.tables["across"].dropna(subset="code_error")
    if rows.empty:
        return ""
    test = rows.iloc[0]
    said = "Conditional K borrows the accuracy of its code, which is a forest. "
    said += f"For the first comparison, the code's own test error is {test.code_error:.4g} "
    said += f"against the trees' {test.trees_error:.4g}. "
    if not test.weak_code:
        return said + "On no data set does it predict worse than they do."
    return said + (
        f"It predicts worse than they do on {counted(test.weak_code, 'data set')}, of which "
        f"{test.weak_code_for:.0f} are for the razor and {test.weak_code_against:.0f} against "
        f"({p_text(test.weak_code_p)})."
    )


def _alone(results: Results) -> str:
    """How often a single data set is significant. On noise this is the rate of false alarms."""
    said = []
    for collection, rows in results.per_dataset.groupby("collection", sort=False):
        if rows.dataset.nunique() > 1:
            clear, where = rows[rows.p_value < SIGNIFICANCE], collection.replace("+", " ").strip()
            said.append(
                f"{sum(clear.mean_vote > 0)} of {len(rows)} are for the razor and "
                f"{sum(clear.mean_vote < 0)} against" + f" ({where})" * bool(where)
            )
    start = "Of the tests on single data sets, each at 5% and allowing for overlapping splits, "
    return (start + "; ".join(said) + ".") * bool(said)


def _holds(results: Results) -> str:
    rows = results.headline
    if rows.empty or rows.measure.iloc[0] != "k_complexity":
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
