"""The data that is timed: real files, and generated shapes that are hard in different ways."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.datasets import make_classification, make_friedman1, make_regression

from occamtree.data.prepare import prepare

ROOT = Path(__file__).parents[1]
MIRROR = ROOT.parent / "shared" / "uci"


@dataclass
class Data:
    X: np.ndarray | pd.DataFrame
    y: np.ndarray
    weights: np.ndarray | None = None

    def part(self, rows):
        weights = None if self.weights is None else self.weights[rows]
        return Data(self.X[rows], self.y[rows], weights)

    def split(self):
        """A sixth of the rows is held out, which leaves a round number of the generated ones."""
        held = np.arange(len(self.y)) % 6 == 0
        return self.part(~held), self.part(held)

    def as_numbers(self):
        """For scikit-learn, which takes no levels. Codes are its fastest form of them."""
        if isinstance(self.X, np.ndarray):
            return self
        coded = self.X.apply(lambda c: c.cat.codes if c.dtype == "category" else c)
        return Data(coded.to_numpy(float), self.y, self.weights)


def real(name):
    """Bundled, or from the mirror beside the checkout; nothing is downloaded."""
    entry = yaml.safe_load((ROOT / "config/datasets.yaml").read_text())["catalogue"][name]
    bundled = ROOT / "resources/data" / Path(entry["uci"]).name
    path = bundled if bundled.exists() else MIRROR / entry["uci"]
    if not path.exists():
        return None
    options = {key: entry[key] for key in ("names", "ignore", "continuous") if key in entry}
    table, frame, *_ = prepare(
        path, entry["target"], task=entry.get("task", "classification"), **options
    )
    return Data(table.X if table.schema.all_doubles else frame.iloc[:, :-1], table.y)


def classes(rows, columns=20, n_classes=2, seed=0):
    shape = {"n_informative": 10, "n_classes": n_classes, "random_state": seed}
    return Data(*make_classification(rows * 6 // 5, columns, **shape))


def numbers(rows):
    return Data(*make_friedman1(rows * 6 // 5, 20, noise=1, random_state=0))


def changed(change, rows=100_000):
    data = classes(rows)
    change(data, np.random.default_rng(0))
    return data


def few_values(data, _):
    data.X = np.clip(data.X.round(), -2, 2)


def many_levels(data, random):
    data.X = pd.DataFrame(data.X).add_prefix("x")
    for name in data.X.columns[:5]:
        data.X[name] = pd.Categorical(random.permutation(1000)[pd.qcut(data.X[name], 1000, False)])


def deciding_levels(data, random):
    """C4.5 tests such a column at the root."""
    codes = random.integers(1000, size=len(data.y))
    data.X = pd.DataFrame(data.X).add_prefix("x").assign(place=pd.Categorical(codes))
    data.y = np.where(codes < 700, codes % 2, data.y)


def gaps(data, random):
    data.X[random.random(data.X.shape) < 0.2] = np.nan


def weighted(data, random):
    data.weights = random.uniform(0.5, 2, len(data.y))


def counts():
    random = np.random.default_rng(2)
    X = random.poisson(random.uniform(0.05, 30, 80), (60_000, 80)).astype(float)
    return Data(
        X,
        (X @ random.normal(size=80) + random.normal(0, 10, len(X))).argsort().argsort()
        * 5
        // len(X),
    )


INPUTS = {
    **{name: partial(real, name) for name in ("hypothyroid", "letter", "adult", "abalone")},
    **{f"{rows:,} x 20": partial(classes, rows) for rows in (1_000, 100_000, 1_000_000)},
    "100,000 x 20, regression": partial(numbers, 100_000),
    "200,000 x 10, regression": lambda: Data(
        *make_regression(240_000, 10, noise=5, random_state=3)
    ),
    "10,000 x 1,000": partial(classes, 10_000, 1_000),
    "100 classes": partial(classes, 20_000, n_classes=100),
    "5 distinct values": partial(changed, few_values),
    "counts, 50,000 x 80": counts,
    "1,000 levels": partial(changed, many_levels),
    "20% missing": partial(changed, gaps),
    "sample weights": partial(changed, weighted),
    "1,000 levels that decide": partial(changed, deciding_levels),
}
