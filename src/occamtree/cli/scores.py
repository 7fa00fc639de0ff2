"""Figures as text: an estimate that `evaluate` made, and the sizes that a model can be cut to."""

import math
from typing import Any, NamedTuple

from occamtree.export.wording import printable
from occamtree.models.model import Model

# The figures of `metrics.scores` by name, with the `method` in words and perhaps the `sizes`.
Estimate = dict[str, Any]


class _Column(NamedTuple):
    title: str
    format_spec: str = ".4g"


# How to print the columns of `model.sizes.table`. One that is not listed has its name as its title.
_SIZE_COLUMNS = {
    "leaves": _Column("leaves", "d"),
    "tests": _Column("tests", "d"),
    "priced_loss": _Column("loss + price"),
    "error": _Column("error (%)", ".1f"),
    "auc": _Column("AUC", ".3f"),
    "rmse": _Column("RMSE"),
}

# The figures that are printed for each of an estimate's `sizes`, with their formats.
_HELD_OUT_FORMATS = {
    "max_leaves": "d",
    "leaves": ".1f",
    "error": ".2f",
    "auc": ".3f",
    "rmse": ".5g",
}

_ROUNDING = 1e-9  # a model must beat the baseline by more than this share


def size_table(model: Model) -> list[str]:
    """Return a line for each size of the model, with its own in brackets, and one for the teacher.

    The first column holds the sizes, and each other one a figure from held-out rows.
    """
    assert model.sizes is not None
    table = model.sizes.table
    size_name, *figure_names = table
    columns = {name: _SIZE_COLUMNS.get(name, _Column(title=printable(name))) for name in table}
    rows = [[column.title for column in columns.values()]]
    for position, size in enumerate(table[size_name]):
        is_current = size == _size_in(model, unit=size_name)
        rows.append([f"[{size}]" if is_current else f"{size} "])
        for name in figure_names:
            rows[-1].append(_figure_text(table[name][position], columns[name].format_spec))
    ceiling = model.sizes.ceiling
    if ceiling:
        rows.append(["teacher"])
        for name in figure_names:
            rows[-1].append(
                format(ceiling[name], columns[name].format_spec) if name in ceiling else ""
            )

    lines = ["Each size, as cross-validation on the training rows scored it:", *_aligned(rows)]
    if model.sizes.why_no_test:
        lines.append(f"No test was chosen: {printable(model.sizes.why_no_test)}.")
    elif "priced_loss" in table:
        lines.append("Each doubling of the size has a price. The least loss + price was chosen.")
    return lines


def _size_in(model: Model, unit: str) -> int:
    """Return the model's number of "tests" or of "leaves"."""
    if unit == "tests":
        return model.get_n_nodes() - model.get_n_leaves()
    return model.get_n_leaves()


def estimate_text(estimate: Estimate) -> str:
    """Return an estimate as lines for a person to read."""
    is_regression = "rmse" in estimate
    lines = [estimate["method"]]
    if is_regression:
        lines += _regression_lines(estimate)
    else:
        lines += _classification_lines(estimate)
    lines.append(_leaves_line(estimate))
    lines += _baseline_warning(estimate)
    if not is_regression:
        lines.append(_recall_line(estimate))
        lines += _confusion_matrix(estimate)
    if "sizes" in estimate:
        lines += _held_out_table(estimate["sizes"])
    return "\n".join(lines) + "\n"


def _regression_lines(estimate: Estimate) -> list[str]:
    return [
        f"RMSE: {estimate['rmse']:.5g} +/- {estimate['spread']:.3g} ({_spread_name(estimate)})",
        f"Baseline: {estimate['baseline_rmse']:.5g} (always the training rows' mean)",
        f"R2: {_figure_text(estimate['r2'], '.4f')}",
    ]


def _classification_lines(estimate: Estimate) -> list[str]:
    lines = [
        f"Error: {estimate['error']:.2f}% +/- {estimate['spread']:.2f} ({_spread_name(estimate)})",
        f"Baseline: {estimate['baseline_error']:.2f}% (always the commonest class)",
        f"AUC: {_figure_text(estimate['auc'], '.3f')}",
        f"Log loss: {estimate['log_loss']:.3f} (baseline {estimate['baseline_log_loss']:.3f})",
    ]
    if "cost" in estimate:
        lines.append(
            f"Cost per row: {estimate['cost']:.4g} (baseline {estimate['baseline_cost']:.4g})"
        )
    return lines


def _spread_name(estimate: Estimate) -> str:
    if estimate["splits"] > 1:
        return f"standard deviation over {estimate['splits']} splits"
    return "standard error"


def _leaves_line(estimate: Estimate) -> str:
    line = f"Leaves: {round(estimate['leaves'], 1):g}"
    if estimate["splits"] > 1:
        line += " on average"
    return line


def _baseline_warning(estimate: Estimate) -> list[str]:
    """Return a line if the model is no better than the baseline, by the figure that it aims at."""
    if "cost" in estimate:
        name = "cost"
    elif "rmse" in estimate:
        name = "rmse"
    else:
        name = "error"
    if estimate[name] >= estimate[f"baseline_{name}"] * (1 - _ROUNDING):
        title = "RMSE" if name == "rmse" else name
        return [f"By its {title}, the tree does not beat the baseline."]
    return []


def _recall_line(estimate: Estimate) -> str:
    recalls = [
        f"{printable(name)} {_figure_text(recall, '.1f', unit='%')}"
        for name, recall in estimate["recall"].items()
    ]
    return "Recall: " + ", ".join(recalls)


def _confusion_matrix(estimate: Estimate) -> list[str]:
    """Return the lines of the confusion matrix, under a blank line and a heading."""
    classes = [printable(name) for name in estimate["recall"]]
    rows = [["", *classes]]
    for true_class, counts in zip(classes, estimate["confusion"], strict=True):
        cells = [_count_text(count) for count in counts]
        rows.append([true_class, *cells])
    return ["", "Confusion matrix (true class down, predicted across)", *_aligned(rows)]


def _count_text(count: float) -> str:
    """Return a count, which weights can make a fraction, with at least three significant digits."""
    if count >= 100:
        return f"{count:.0f}"
    return f"{count:.3g}"


def _held_out_table(by_size: list[Estimate]) -> list[str]:
    """Return the lines of a table with a row for each size, under a blank line and a heading."""
    names = [name for name in _HELD_OUT_FORMATS if name in by_size[0]]
    rows = [names]
    for figures in by_size:
        rows.append([_figure_text(figures[name], _HELD_OUT_FORMATS[name]) for name in names])
    return ["", "Held-out figures by size", *_aligned(rows)]


def _aligned(rows: list[list[str]]) -> list[str]:
    """Return a line for each row of cells, with the columns aligned on the right."""
    columns = zip(*rows, strict=True)
    widths = [len(max(column, key=len)) for column in columns]
    lines = []
    for row in rows:
        padded = [cell.rjust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join(padded))
    return lines


def _figure_text(value: float | None, format_spec: str, unit: str = "") -> str:
    """Format a figure. One that is unknown, as None or NaN, is "n/a"."""
    if value is None or math.isnan(value):
        return "n/a"
    return format(value, format_spec) + unit
