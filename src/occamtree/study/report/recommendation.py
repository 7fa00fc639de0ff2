"""The tree to use on the user's file, and the command that fits it."""

import shlex
from typing import Any, NamedTuple

from occamtree.data.table import Table
from occamtree.learners import LEARNERS, PARAMETERS, option_of
from occamtree.models.fit import fit_configured
from occamtree.models.predictor import Predictor
from occamtree.study.report.phrases import counted
from occamtree.study.report.results import Results
from occamtree.study.statistics import corrected_mean
from occamtree.study.summaries import by_model, test_errors, test_to_train

_READING = """target task ignore keep group discrete continuous dates names header_rows
missing_values sheet date_format decimal file_encoding missing"""
_NOT_ON_THE_COMMAND_LINE = ("max_rows", "positive_from", "serial_number")


class Recommendation(NamedTuple):
    model: Predictor  # fitted on all rows
    sentences: list[str]
    command: str  # empty if none would give this tree


def recommend(results: Results, table: Table) -> Recommendation:
    """The model of fewest nodes among those within one standard error of the most accurate."""
    ((dataset, entry),) = results.settings["datasets"].items()
    scores = {model: own for (_, model), own in by_model(results.tables["splits"]).items()}
    best = min(scores.values(), key=lambda own: test_errors(own).mean())
    overlap, errors = test_to_train(best), test_errors(best)
    margin = ((1 / len(errors) + overlap) * errors.var(ddof=int(len(errors) > 1))) ** 0.5
    near = [
        name for name, own in scores.items() if test_errors(own).mean() <= errors.mean() + margin
    ]
    name = min(near, key=lambda each: scores[each].nodes.mean())
    own, learner = scores[name], results.settings["learners"][name]
    model, target = fit_configured(learner, table), table.schema.target
    mean, low, high, _ = corrected_mean(test_errors(own), overlap)
    gain = corrected_mean(own.baseline_error.to_numpy() - test_errors(own), overlap)
    what, style = ("error", "{:.1f}%") if target.discrete else ("RMSE", "{:.4g}")
    leaves = model.get_n_leaves() if model.is_single_tree else 0
    size = f", which has {leaves:,} {'leaf' if leaves == 1 else 'leaves'}" * bool(leaves)
    interval = f" (95% interval {style.format(max(low, 0))} to {style.format(high)})" * bool(
        low == low
    )
    guess = "the commonest class" if target.discrete else "the mean"
    sentences = [
        f"To predict {target.name!r} in {results.datasets[dataset]}, use the "
        f"{results.models[name]}{size}.",
        f"Its {what} on held-out rows is {style.format(mean)}{interval}, against "
        f"{style.format(own.baseline_error.mean())} for always guessing {guess}."
        + " The gain over that is not significant on these splits."
        * (not gain.low > 0)
        + f" Of the {counted(len(scores), 'learner')} tried, it is the smallest within a "
        "standard error "
        f"of the best. The picture shows it fitted on all {len(table):,} rows.",
    ]
    return Recommendation(
        model, sentences, _command(results.about[dataset]["path"], entry, learner)
    )


def _command(path: str, entry: dict[str, Any], learner: dict[str, Any]) -> str:
    parameters, known = dict(learner), LEARNERS.get(learner["estimator"])
    del parameters["estimator"]
    unusual = any(isinstance(value, dict | list) for value in parameters.values())
    if (
        not known
        or unusual
        or entry.get("target") == -1
        or any(map(entry.get, _NOT_ON_THE_COMMAND_LINE))
    ):
        return ""
    words = ["occamtree", "fit", "./" * path.startswith("-") + path]
    for key in _READING.split():
        if (value := entry.get(key)) not in (None, [], "keep" if key == "missing" else None):
            words += _option("--" + key.removeprefix("file_").replace("_", "-"), value)
    words += ["--learner", known.family]
    if known.family == "cart":  # on the command line it is pruned by default
        parameters.setdefault("ccp_alpha", 0)
    for key, value in parameters.items():
        if isinstance(value, bool):
            words += [option_of(key)] * (value != PARAMETERS[key].default)
        elif value is not None:
            words += _option(option_of(key), value)
    return shlex.join([*words, "-o", "model.json"])


def _option(name: str, value: Any) -> list[str]:
    if isinstance(value, list):
        return [name, *value]
    return [f"{name}={value}"] if str(value).startswith("-") else [name, str(value)]
