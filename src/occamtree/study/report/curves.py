"""A sweep as curves: the test error, and the razor's mean vote, against what is swept."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from occamtree.study.report.figures import WIDTH
from occamtree.study.report.results import Results
from occamtree.study.report.titles import measure_title
from occamtree.study.sweeps import base_name, settings_of, variant_name
from occamtree.study.verdicts import in_collections


def curves(results: Results) -> Figure:
    """Panels for each swept setting."""
    errors = results.tables["summary"].query("metric in ['test_error', 'test_rmse']")
    errors = in_collections(errors, results.questions)
    keys = sorted(settings_of(*errors.dataset, *errors.model))
    panels = []
    for key in keys:
        for metric, rows in errors.groupby("metric"):
            names = ["collection" if metric == "test_error" else "dataset", "model"]
            units = rows.groupby([*names, "family"], sort=False)["mean"].mean()
            means = units.groupby(names, sort=False).mean().reset_index()
            unit = "test error (%)" if metric == "test_error" else "test RMSE"
            panels.append(
                (key, unit, _points(means, key, names, results.models).assign(y=means["mean"]))
            )
        tests = results.tests.assign(measure=results.tests.measure.map(measure_title))
        points = _points(
            tests, key, ["collection", "candidate", "baseline", "measure"], results.models
        )
        points = points.assign(y=tests.mean_vote, low=tests.vote_low, high=tests.vote_high)
        panels.append((key, "mean vote for the razor", points))
    panels = [
        (key, unit, rows.dropna(subset="x")) for key, unit, rows in panels if rows.x.notna().any()
    ]
    figure = Figure((WIDTH, 3.4 * len(panels)), layout="constrained")
    for ax, panel in zip(
        figure.subplots(len(panels), squeeze=False)[:, 0], panels[::-1], strict=True
    ):
        _draw(ax, *panel)
    return figure


def _points(
    rows: pd.DataFrame, key: str, columns: list[str], titles: dict[str, str]
) -> pd.DataFrame:
    """Each row's value of `key`, and the name of its curve, which is all else about it."""

    def without(name: str) -> str:
        others = {each: value for each, value in settings_of(name).items() if each != key}
        twins = [each for each in titles if base_name(each) == base_name(name)]
        return titles[name] if twins == [name] else variant_name(base_name(name), others)

    names = rows[columns].to_numpy().tolist()
    parts = pd.DataFrame([list(map(without, each)) for each in names], columns=columns)
    telling = [name for name in columns if parts[name].nunique() > 1] or columns[-1:]
    curve = [", ".join(filter(None, each)) for each in parts[telling].to_numpy()]
    return pd.DataFrame({"x": [settings_of(*each).get(key) for each in names], "curve": curve})


def _draw(ax: Any, key: str, unit: str, points: pd.DataFrame) -> None:
    numbers = pd.to_numeric(points.x, errors="coerce")
    if numbers.notna().all():
        points = points.assign(x=numbers).sort_values("x", kind="stable")
        ax.set_xscale("log" if 0 < 20 * numbers.min() <= numbers.max() else "linear")
        ax.set_xticks(numbers.unique(), [f"{each:g}" for each in numbers.unique()])
        ax.minorticks_off()
    for name, own in points.groupby("curve", sort=False):
        (line,) = ax.plot(own.x, own.y, marker="o", label=name)
        if "low" in own:
            ax.fill_between(own.x, own.low, own.high, color=line.get_color(), alpha=0.15, lw=0)
    if "low" in points:
        ax.axhline(0, color="grey", lw=0.8)
    ax.set(xlabel="share of the rows that train" if key == "train_fraction" else key, ylabel=unit)
    ax.legend(fontsize="small")
