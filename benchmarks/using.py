"""What is done with a fitted tree, beside scikit-learn's nearest equivalent."""

import pickle
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from inputs import classes, real
from sklearn import tree as sklearn_tree
from sklearn.neighbors import KNeighborsClassifier
from timing import duration, heading, row, seconds

import occamtree


def predicting(only=""):
    methods = "predict", "predict_proba", "apply"
    heading("Prediction beside scikit-learn", "rows", *methods)
    sizes = 1, 1_000, 10_000, 100_000
    inputs = {f"{rows:,}": classes(max(rows, 1_000), seed=7).split()[0] for rows in sizes}
    for name, data in (inputs | {name: real(name) for name in ("letter", "adult")}).items():
        if only in name and data:
            ours = occamtree.CARTClassifier(threshold="midpoint").fit(data.X, data.y)
            theirs = sklearn_tree.DecisionTreeClassifier().fit(data.as_numbers().X, data.y)
            new = data.part(slice(1)) if name == "1" else data
            row(name, *(_prediction(getattr(ours, m), getattr(theirs, m), new) for m in methods))


def _prediction(ours, theirs, data):
    time = seconds(lambda: ours(data.X), 0.5)
    return f"**{seconds(lambda: theirs(data.as_numbers().X), 0.5) / time:.1f}x** ({duration(time)})"


def using(only=""):
    warnings.filterwarnings("ignore", "the blocks are longer")
    heading("Using a tree of 10,000 x 20", "action", "time", "peer", "ratio")
    with TemporaryDirectory() as folder:
        for action, ours, peer, theirs in actions(classes(10_000).split()[0], Path(folder)):
            if only in action:
                ours()
                time = seconds(ours, 0.5)
                row(action, duration(time), peer, f"**{seconds(theirs, 0.5) / time:.2f}x**")


def actions(data, folder):
    X, y, saved, pickled = data.X, data.y, folder / "model.json", folder / "model.pickle"
    ours = occamtree.CARTClassifier(threshold="midpoint").fit(X, y)
    theirs = sklearn_tree.DecisionTreeClassifier().fit(X, y)
    yield (
        "export_text",
        ours.export_text,
        "scikit-learn",
        lambda: sklearn_tree.export_text(theirs, max_depth=999),
    )
    for format in "sql", "svg", "html":
        yield (
            f"export_{format}",
            partial(ours.export, format),
            "export_graphviz",
            lambda: sklearn_tree.export_graphviz(theirs),
        )
    yield (
        "export_dot",
        ours.export_dot,
        "scikit-learn",
        lambda: sklearn_tree.export_graphviz(theirs),
    )
    yield (
        "save",
        lambda: ours.save(saved),
        "pickle",
        lambda: pickled.write_bytes(pickle.dumps(theirs)),
    )
    yield (
        "load",
        lambda: occamtree.load(saved),
        "pickle",
        lambda: pickle.loads(pickled.read_bytes()),
    )
    yield (
        "k_complexity",
        lambda: occamtree.k_complexity(ours, X, y),
        "DataFrame.to_csv",
        pd.DataFrame(X).to_csv,
    )
    nearest, compressing = (
        KNeighborsClassifier(1).fit(X, y),
        occamtree.CompressionClassifier().fit(X, y),
    )
    yield (
        "1,000 rows by compression",
        lambda: compressing.predict(X[:1000]),
        "nearest neighbour",
        lambda: nearest.predict(X[:1000]),
    )
