"""An estimate in words."""

from typing import Any

from occamtree.export.wording import printable
from occamtree.models.model import Model


def described(found: dict[str, Any]) -> str:
    many = found["splits"] > 1
    spread = f"standard deviation over {found['splits']} splits" if many else "standard error"
    if "rmse" in found:
        judged, lines = (
            "rmse",
            [
                f"RMSE: {found['rmse']:.5g} +/- {found['spread']:.3g} ({spread})",
                f"Baseline: {found['baseline_rmse']:.5g} (always the training rows' mean)",
                f"R2: {_figure(found['r2'], '.4f')}",
            ],
        )
    else:
        judged, lines = (
            "error",
            [
                f"Error: {found['error']:.2f}% +/- {found['spread']:.2f} ({spread})",
                f"Baseline: {found['baseline_error']:.2f}% (always the commonest class)",
                f"AUC: {_figure(found['auc'], '.3f')}",
                f"Log loss: {found['log_loss']:.3f} (baseline {found['baseline_log_loss']:.3f})",
            ],
        )
    if "cost" in found:
        judged = "cost"
        lines.append(f"Cost per row: {found['cost']:.4g} (baseline {found['baseline_cost']:.4g})")
    lines.append(f"Leaves: {round(found['leaves'], 1):g}" + " on average" * many)
    if found[judged] >= found[f"baseline_{judged}"] * (1 - 1e-9):
        lines.append(
            f"By its {judged.replace('rmse', 'RMSE')}, the tree does not beat the baseline."
        )
    return "\n".join([found["method"], *lines, *_classes(found), *_sizes(found), ""])


def size_table(model: Model) -> list[str]:
    """An Occam tree's sizes beside their cross-validated error, with its own marked."""
    assert model.sizes
    title, style = ("error (%)", ".1f") if model.schema.target.discrete else ("RMSE", ".4g")
    leaves = [
        f"[{n}]" if n == model.get_n_leaves() else str(n) for n in model.sizes.table["leaves"]
    ]
    errors = [
        _figure(each if each == each else None, style) for each in [*model.sizes.table.values()][1]
    ]
    return _aligned([["leaves", *leaves], [f"estimated {title}", *errors]])


def _sizes(found: dict[str, Any]) -> list[str]:
    if "sizes" not in found:
        return []
    styles = {"max_leaves": "d", "leaves": ".1f", "error": ".2f", "auc": ".3f", "rmse": ".5g"}
    keys = [key for key in styles if key in found["sizes"][0]]
    rows = [[_figure(each[key], styles[key]) for key in keys] for each in found["sizes"]]
    return ["\nHeld-out figures by size", *_aligned([keys, *rows])]


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)) for row in rows]


def _classes(found: dict[str, Any]) -> list[str]:
    if "recall" not in found:
        return []
    names = [printable(name) for name in found["recall"]]
    recalls = (_figure(recall, ".1f", "%") for recall in found["recall"].values())
    rows = [["", *names]] + [
        [name, *(f"{count:.0f}" if count >= 100 else f"{count:.3g}" for count in row)]
        for name, row in zip(names, found["confusion"], strict=True)
    ]
    return [
        "Recall: " + ", ".join(map("{} {}".format, names, recalls)),
        "\nConfusion matrix (true class down, predicted across)",
        *_aligned(rows),
    ]


def _figure(value: float | None, style: str, unit: str = "") -> str:
    return "n/a" if value is None else format(value, style) + unit
