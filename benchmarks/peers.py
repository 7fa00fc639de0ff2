"""Other learners. Each takes two tables, and gives its probabilities and its leaves."""

import re
import shutil
import subprocess
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support import weka

from occamtree.data.encode import decode

HAS_R = shutil.which("Rscript") is not None
R_TREES = {
    "C5.0": "m <- C50::C5.0(y ~ ., train); leaves <- m$size",
    "rpart": "m <- rpart::rpart(y ~ ., train, xval = 0); leaves <- sum(m$frame$var == '<leaf>')",
}
R_SCRIPT = """
d <- read.csv("{file}", stringsAsFactors = TRUE, na.strings = "")
train <- d[1:{n}, ]; test <- d[-(1:{n}), ]
train <- train[sapply(train, function(x) length(unique(x)) > 1)]  # C5.0 fails on a constant
{fit}; p <- predict(m, test, type = "prob")
cat(leaves, colnames(p), "\\n"); write.table(p, row.names = FALSE, col.names = FALSE)
"""


def plain_frame(table):
    """With names and levels that every peer can read."""
    frame = decode(table.columns(labelled=True))
    frame.columns = [*(f"x{at}" for at in range(table.X.shape[1])), "y"]
    for name, column in frame.select_dtypes("category").items():
        frame[name] = column.cat.rename_categories(
            [f"v{n}" for n in range(len(column.cat.categories))]
        )
    return frame


def in_r(name, train, test):
    with TemporaryDirectory() as folder:
        pd.concat(map(plain_frame, (train, test))).to_csv(
            file := Path(folder, "d.csv"), index=False
        )
        script = R_SCRIPT.format(file=file, n=len(train), fit=R_TREES[name])
        output = subprocess.check_output(["Rscript", "-"], input=script, text=True)
    first, *lines = output.splitlines()
    leaves, *classes = first.split()
    return _widened(np.loadtxt(lines), [int(each[1:]) for each in classes], test), int(leaves)


def j48(train, test):
    with TemporaryDirectory() as folder:
        known = ["-t", weka.write_arff(Path(folder, "a.arff"), plain_frame(train))]
        new = ["-T", weka.write_arff(Path(folder, "b.arff"), plain_frame(test))]
        leaves = weka.figure(weka.run("J48", *known, "-no-cv"), "Number of Leaves")
        lines = weka.run("J48", *known, *new, "-p", "0", "-distribution")
    rows = re.findall(r"^ *\d+ .* ([\d.*,E-]+) *$", lines, re.M)
    return np.array([each.replace("*", "").split(",") for each in rows], float), leaves


def scikit_learn(train, test, max_leaves=None):
    """Without a budget, its size and least leaf are tuned by five folds."""
    model = DecisionTreeClassifier(max_leaf_nodes=max_leaves, random_state=0)
    if max_leaves is None:
        grid = {"max_leaf_nodes": [2, 4, 8, 16, 32, 64, 128, None], "min_samples_leaf": [1, 5]}
        search = GridSearchCV(model, grid, cv=KFold(5, shuffle=True, random_state=0))
        model = search.fit(_one_hot(train), train.y).best_estimator_
    shares = model.fit(_one_hot(train), train.y).predict_proba(_one_hot(test))
    return _widened(shares, model.classes_, test), model.get_n_leaves()


def streed(train, test, depth):
    """The tree of that depth with the fewest training errors, on quantiles of each column."""
    from pystreed import STreeDClassifier

    model = STreeDClassifier(max_depth=depth, n_thresholds={2: 20, 3: 5}[depth])
    with warnings.catch_warnings(action="ignore"):
        predicted = model.fit(_one_hot(train), train.y).predict(_one_hot(test))
    return np.eye(len(test.schema.target.levels))[predicted], model.get_n_leaves()


def _one_hot(table):
    return pd.get_dummies(plain_frame(table).drop(columns="y")).to_numpy(float)


def _widened(shares, classes, table):
    found = np.zeros((len(table), len(table.schema.target.levels)))
    found[:, classes] = shares
    return found


def sixteen_leaves(train, test):
    """What one line of scikit-learn expects of the test rows."""
    classifies = train.schema.target.discrete
    kind = DecisionTreeClassifier if classifies else DecisionTreeRegressor
    X_train, X_test = (
        pd.get_dummies(plain_frame(table).drop(columns="y")) for table in (train, test)
    )
    model = kind(max_leaf_nodes=16, min_samples_leaf=20, random_state=0).fit(X_train, train.y)
    return model.predict_proba(X_test) if classifies else model.predict(X_test)[:, None]


def booster(train, test):
    """What LightGBM expects of the test rows, with 8 leaves a tree, stopped early."""
    import lightgbm

    classifies = train.schema.target.discrete
    kind = lightgbm.LGBMClassifier if classifies else lightgbm.LGBMRegressor
    model = kind(num_leaves=8, learning_rate=0.05, n_estimators=2000, n_jobs=1, verbose=-1)
    is_held_out = np.random.default_rng(0).random(len(train)) < 0.2
    with warnings.catch_warnings(action="ignore"):
        model.fit(
            train.X[~is_held_out],
            train.y[~is_held_out],
            eval_set=[(train.X[is_held_out], train.y[is_held_out])],
            categorical_feature=np.flatnonzero(train.schema.nominal).tolist(),
            callbacks=[lightgbm.early_stopping(50, verbose=False)],
        )
        return model.predict_proba(test.X) if classifies else model.predict(test.X)[:, None]
