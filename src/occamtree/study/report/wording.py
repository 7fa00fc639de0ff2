"""The answer in plain words. Every sentence is chosen by the run's own numbers."""

from typing import NamedTuple

import pandas as pd

from occamtree.complexity.compressors import OVERFLOW
from occamtree.complexity.measures import measure_named
from occamtree.study.report import findings, razor
from occamtree.study.report.outline import QUESTIONS
from occamtree.study.report.phrases import in_words
from occamtree.study.report.published import reproduction
from occamtree.study.report.results import Results
from occamtree.study.sweeps import base_name


class Answer(NamedTuple):
    question: str
    headline: str
    opening: list[str]  # what backs the headline
    others: list[str]  # the answers to the study's other questions
    details: list[str]


def answer(results: Results, lead: str, question: str | None, advice: list[str]) -> Answer:
    """`advice` is on the tree to use, if the study is of one file."""
    parts, tables = {"tree": advice}, results.tables
    parts["razor"] = [razor.headline(results), *razor.opening(results), reproduction(results)]
    parts["selection"] = (
        findings.selection(findings.regrets(results)) if "selection" in tables else []
    )
    parts["prediction"] = (
        findings.prediction(findings.accuracies(results)) if "prediction" in tables else []
    )
    ranking = findings.ranking(results)
    if lead == "models":
        parts["models"], ranking = [findings.spread(results), *ranking], []
    headline, *opening = parts.pop(lead) or parts.pop("razor")
    others = [each for part in parts.values() for each in part]
    details = [
        *razor.details(results),
        _errors(results),
        " ".join(ranking),
        _windows(results),
        _copies(results),
    ]
    said = ([each.strip() for each in part if each.strip()] for part in (opening, others, details))
    return Answer(question or QUESTIONS[lead], headline, *said)


def _errors(results: Results) -> str:
    if (rows := results.headline).empty:
        return ""
    names, first = rows.dataset.map(results.datasets), rows.iloc[0]
    sides = {"lower": names[rows.error_high < 0], "higher": names[rows.error_low > 0]}
    found = " and ".join(f"{side} on {in_words(x)}" for side, x in sides.items() if len(x))
    return (
        f"Compared with {results.models[first.baseline]}, and allowing for the overlap of the "
        "splits, "
        f"the test error of {results.models[first.candidate]} is "
        f"{found or 'not clearly different on any single data set'}."
    )


def _windows(results: Results) -> str:
    rows = results.tables["occam"].query("beyond_window > 0")
    compressors = [
        measure_named(m, results.settings["compressor"]).compressor for m in rows.measure
    ]
    return " ".join(
        f"On {in_words(names.map(base_name).unique())}, {OVERFLOW.format(compressor)}."
        for compressor, names in rows.dataset.groupby(pd.Index(compressors), sort=False)
    )


def _copies(results: Results) -> str:
    shares = [
        f"{about['together']:.1%} of the rows of {results.datasets[name]}"
        for name, about in results.about.items()
        if about["together"] and results.settings["datasets"][name]["splitter"] == "paper"
    ]
    if not shares:
        return ""
    return (
        "The paper's splits do not keep copies or groups of rows together, so errors may be too "
        f"low. That concerns {in_words(shares)}. The stratified splitter keeps them together."
    )
