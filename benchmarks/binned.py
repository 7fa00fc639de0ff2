"""CART beside one tree of LightGBM, which bins its columns and so is not exact."""

from functools import partial

import lightgbm
import numpy as np
import pandas as pd
from inputs import ROOT
from matplotlib.figure import Figure
from timing import duration, heading, row, seconds

from occamtree import CARTClassifier

KINDS = "continuous", "few values", "25% missing", "categorical"
ROWS, DEPTHS, GOAL = (100_000, 400_000, 1_000_000), (6, 12), 3


def customers(kind, rows, columns=24):
    """Skewed and even columns, and a noisy class that depends on pairs of them."""
    random = np.random.default_rng(15)
    X = random.normal(size=(rows, columns))
    score = X[:, :12] @ random.normal(size=12) + (X[:, :6] * X[:, 6:12]).sum(axis=1)
    y = (score + random.logistic(size=rows) > 1).astype(int)
    X[:, ::3] = np.exp(X[:, ::3])
    if kind == "25% missing":
        X[random.random(X.shape) < 0.25] = np.nan
    if kind in ("few values", "categorical"):
        counts = np.resize([2, 4, 7, 12, 25, 50], columns)
        codes = [pd.qcut(column, count, False) for column, count in zip(X.T, counts, strict=True)]
        X = np.column_stack(codes).astype(float)
    if kind == "categorical":
        shuffled = (random.permutation(each.max() + 1)[each] for each in codes)
        X = pd.DataFrame({f"x{at}": pd.Categorical(each) for at, each in enumerate(shuffled)})
    return X, y


def one_tree(X, y, depth, layout):
    shape = {"max_depth": depth, "num_leaves": 2**depth, "min_data_in_leaf": 1}
    options = {"objective": "binary", "num_threads": 1, "verbose": -1, layout: True}
    lightgbm.train(shape | options, lightgbm.Dataset(X, y), num_boost_round=1)


def binned(only=""):
    """LightGBM is given the faster of its two layouts, and spared its own trial of them."""
    heading("CART beside one LightGBM tree", "columns", "rows", *(f"depth {n}" for n in DEPTHS))
    ratios = {}
    for kind in filter(lambda kind: only in kind, KINDS):
        for rows in ROWS:
            (X, y), cells = customers(kind, rows), []
            for depth in DEPTHS:
                model = CARTClassifier(max_depth=depth).fit(X[:5000], y[:5000])
                ours = seconds(partial(model.fit, X, y), 2)
                layouts = "force_row_wise", "force_col_wise"
                theirs = min(seconds(partial(one_tree, X, y, depth, each)) for each in layouts)
                ratios[kind, rows, depth] = theirs / ours
                cells.append(f"**{theirs / ours:.1f}x** ({duration(ours)})")
            row(kind, f"{rows:,}", *cells)
    if not only:
        plot(ratios).savefig(ROOT / "docs/speed.svg", metadata={"Date": None})


def plot(ratios):
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    for axes, depth in zip(figure.subplots(1, 2, sharex=True, sharey=True), DEPTHS, strict=True):
        for at, (rows, colour) in enumerate(
            zip(ROWS, ["#9ecae1", "#4292c6", "#08519c"], strict=True)
        ):
            lengths = [ratios[kind, rows, depth] for kind in KINDS]
            places = np.arange(len(KINDS)) + 0.27 * (at - 1)
            axes.barh(places, lengths, 0.25, color=colour, label=f"{rows:,} rows")
        axes.axvline(1, color="black", linewidth=0.8, label="as fast")
        axes.axvline(GOAL, color="#d95f02", linestyle="--", label="the goal")
        axes.set(title=f"Depth {depth}", xlabel="times as fast as one LightGBM tree")
        axes.set_yticks(range(len(KINDS)), KINDS)
        axes.spines[["top", "right"]].set_visible(False)
    axes.invert_yaxis()
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False
    )
    return figure
