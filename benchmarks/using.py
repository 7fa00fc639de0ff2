"""What is done with a fitted tree, beside scikit-learn's nearest equivalent."""

import pickle
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from inputs import classes
from sklearn import tree as sklearn_tree
from sklearn.neighbors import KNeighborsClassifier
from timing import duration, heading, row, seconds

import occamtree


def using(only=""):
    warnings.filterwarnings("ignore", "the blocks are longer")
    heading("Using a tree", "rows", "action", "time", "peer", "ratio")
    for rows in 1_000, 10_000, 100_000:
        with TemporaryDirectory() as folder:
            for action, ours, peer, theirs in actions(classes(rows).split()[0], Path(folder)):
                if only in action:
                    ours()
                    time = seconds(ours, 0.5)
                    row(
                        f"{rows:,}",
                        action,
                        duration(time),
                        peer,
                        f"**{seconds(theirs, 0.5) / time:.2f}x**",
                    )


def actions(data, folder):
    X, y, saved, pickled = data.X, data.y, folder / "model.json", folder / "model.pickle"
    ours = occamtree.CARTClassifier(threshold="midpoint").fit(X, y)
    theirs = sklearn_tree.DecisionTreeClassifier().fit(X, y)
    for name in "predict", "predict_proba", "apply":
        a, b = getattr(ours, name), getattr(theirs, name)
        yield name, lambda a=a: a(X), "scikit-learn", lambda b=b: b(X)
    yield (
        "predict, one row",
        lambda: ours.predict(X[:1]),
        "scikit-learn",
        lambda: theirs.predict(X[:1]),
    )
    if len(X) == 1_000:
        frame = pd.DataFrame(X).add_prefix("x")
        a, b, one = (
            occamtree.CARTClassifier().fit(frame, y),
            sklearn_tree.DecisionTreeClassifier().fit(frame, y),
            frame[:1],
        )
        yield (
            "predict, one DataFrame row",
            lambda: a.predict(one),
            "scikit-learn",
            lambda: b.predict(one),
        )
    if len(X) != 10_000:
        return
    yield (
        "export_text",
        ours.export_text,
        "scikit-learn",
        lambda: sklearn_tree.export_text(theirs, max_depth=999),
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
