"""The answer in plain words. Every sentence is chosen by the run's own numbers."""

from typing import NamedTuple

import pandas as pd

from occamtree.complexity.compressors import OVERFLOW
from occamtree.complexity.measures import TEST_ROWS, measure_named
from occamtree.study.report.findings import in_words, prediction, ranking, reproduction, selection
from occamtree.study.report.results import Results

SIGNIFICANCE = 0.05


class Answer(NamedTuple):
    headline: str
    paragraphs: list[str]


def answer(results: Results) -> Answer:
    """A study that selects or predicts opens with that; any other with the razor."""
    rows, tables = results.headline, results.tables
    said = selection(tables["selection"]) if "selection" in tables else []
    said += prediction(tables["prediction"]) if "prediction" in tables else []
    said.append(headline(rows))
    if len(rows):
        said += [f"{_counts(rows)} {_evidence(rows)}", f"{_noise(rows)} {_errors(rows)}"]
    said += [
        _other_measures(results),
        _windows(results),
        _copies(results),
        reproduction(results),
        ranking(results),
    ]
    return Answer(said[0], [paragraph.strip() for paragraph in said[1:] if paragraph])


def leaning(rows: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The data sets that are significantly for the razor, and those against."""
    clear = rows[rows.p_holm < SIGNIFICANCE]
    return list(clear.dataset[clear.support_share > 0.5]), list(
        clear.dataset[clear.support_share < 0.5]
    )


def headline(rows: pd.DataFrame) -> str:
    if rows.empty:
        return "This study has one model for each data set, so it does not test the razor."
    tree = f"the tree with the smaller {measure_named(rows.measure.iloc[0]).title}"
    pro, contra = leaning(rows)
    if not (rows.supports + rows.contradicts).any():
        return "This run cannot tell: every split is a tie."
    if pro and contra:
        return (
            f"It depends on the data: {tree} predicts better on {in_words(pro)}, "
            f"and worse on {in_words(contra)}."
        )
    if pro or contra:
        share = f"On {len(pro or contra)} of {len(rows)} data sets" if len(rows) > 1 else "Here"
        return f"{share}, {tree} tends to predict {'better' if pro else 'worse'}."
    return f"This run gives no evidence that {tree} predicts better."


def _counts(rows: pd.DataFrame) -> str:
    first, splits = rows.iloc[0], rows.splits.sum()
    holds, ties, coin = rows[["holds", "ties", "coin_holds"]].sum() / splits
    return (
        f'Comparing {first.candidate} with {first.baseline}, the razor "holds" in '
        f"{holds:.0%} of {splits:,} splits, counting the {ties:.0%} that are ties. "
        f"With the same ties, a coin would score {coin:.0%}."
    )


def _evidence(rows: pd.DataFrame) -> str:
    (pro, contra), several = leaning(rows), len(rows) > 1
    test = "An exact test" + ", corrected across data sets," * several
    sides = _sides({"for it": pro, "against it": contra})
    outcome = (
        f"is {sides}" if sides else "cannot tell that from chance" + " on any of them" * several
    )
    peeking = (
        " This K is taken on test rows with their labels, so it could not be used to choose a tree."
    )
    return (
        f"Of the decisive splits, {rows.supports.sum():,} support the razor and "
        f"{rows.contradicts.sum():,} contradict it. {test} {outcome}."
    ) + peeking * (bool(pro) and measure_named(rows.measure.iloc[0]).sees == TEST_ROWS)


def _noise(rows: pd.DataFrame) -> str:
    if rows.reorder_noise.isna().all():
        return ""
    return (
        f"Merely reordering the rows inside the blocks moves K by {_range(rows.reorder_noise)} "
        "bytes (standard deviation). The two trees' K differ by "
        f"{_range(rows.measure_difference.abs())} bytes on average."
    )


def _errors(rows: pd.DataFrame) -> str:
    lower, higher = rows.dataset[rows.error_high < 0], rows.dataset[rows.error_low > 0]
    outcome = _sides({"lower": list(lower), "higher": list(higher)}) or "not clearly different"
    candidate = rows.candidate.iloc[0]
    return f"Allowing for the overlap of the splits, the test error of {candidate} is {outcome}."


def _other_measures(results: Results) -> str:
    others = results.tables["occam"].drop(results.headline.index)
    pro, contra = leaning(others)
    return (
        f"Other measures or pairs of models are significantly for the razor in {len(pro)} of "
        f"{len(others)} tests, and against it in {len(contra)}."
    ) * bool(len(others))


def _windows(results: Results) -> str:
    rows = results.tables["occam"].query("beyond_window > 0")
    compressors = [
        measure_named(m, results.settings["compressor"]).compressor for m in rows.measure
    ]
    return " ".join(
        f"On {in_words(names.unique())}, {OVERFLOW.format(compressor)}."
        for compressor, names in rows.dataset.groupby(pd.Index(compressors), sort=False)
    )


def _copies(results: Results) -> str:
    shares = [
        f"{about['together']:.1%} of the rows of {name}"
        for name, about in results.about.items()
        if about["together"] and results.settings["datasets"][name]["splitter"] == "paper"
    ]
    if not shares:
        return ""
    return (
        "The paper's splits do not keep copies or groups of rows together, so errors may be too "
        f"low. That concerns {in_words(shares)}. The stratified splitter keeps them together."
    )


def _sides(datasets: dict[str, list[str]]) -> str:
    return " and ".join(f"{side} on {in_words(names)}" for side, names in datasets.items() if names)


def _range(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys([f"{values.min():.1f}", f"{values.max():.1f}"]))
