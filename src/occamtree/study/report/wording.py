"""The answer in plain words. Every sentence is chosen by the run's own numbers."""

from typing import NamedTuple

import pandas as pd

from occamtree.complexity.compressors import OVERFLOW
from occamtree.complexity.measures import measure_named
from occamtree.study.report import razor
from occamtree.study.report.findings import prediction, ranking, regrets, selection
from occamtree.study.report.phrases import in_words
from occamtree.study.report.published import reproduction
from occamtree.study.report.results import Results
from occamtree.study.verdicts import in_collections


class Answer(NamedTuple):
    headline: str
    paragraphs: list[str]


def answer(results: Results) -> Answer:
    """A study that selects or predicts opens with that; any other with the razor."""
    tables, said = results.tables, []
    if "selection" in tables:
        said += selection(regrets(results))
    if "prediction" in tables:
        said += prediction(in_collections(tables["prediction"], results.questions))
    said += [razor.headline(results), *razor.paragraphs(results), _errors(results.headline)]
    said += [_windows(results), _copies(results), reproduction(results), ranking(results)]
    return Answer(said[0], [paragraph.strip() for paragraph in said[1:] if paragraph])


def _errors(rows: pd.DataFrame) -> str:
    if rows.empty:
        return ""
    sides = {"lower": rows.dataset[rows.error_high < 0], "higher": rows.dataset[rows.error_low > 0]}
    found = " and ".join(f"{side} on {in_words(x)}" for side, x in sides.items() if len(x))
    first = rows.iloc[0]
    return (
        f"Allowing for the overlap of the splits, the test error of {first.candidate} is "
        f"{found or 'on no single data set clearly different'}, compared with {first.baseline}."
    )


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
