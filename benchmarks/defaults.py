"""The defaults: their probabilities beside C5.0's, and their time as the rows grow."""

import io
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from inputs import classes
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from timing import duration, heading, row, seconds

from occamtree import C45Classifier, CARTClassifier, CARTRegressor

TARGETS = {  # data sets of R's modeldata, none of which was used to choose the smoothing
    "credit_data": "Status",
    "mlc_churn": "churn",
    "wa_churn": "churn",
    "lending_club": "Class",
    "attrition": "Attrition",
    "hpc_data": "class",
}
C50 = """
library(C50); data(list = "{name}", package = "modeldata"); d <- as.data.frame({name})
held <- scan("{folds}", quiet = TRUE); y <- d[["{target}"]]; d[["{target}"]] <- NULL
p <- matrix(0, nrow(d), nlevels(y), dimnames = list(NULL, levels(y)))
for (f in unique(held))
  p[held == f, ] <- predict(C5.0(d[held != f, ], y[held != f]), d[held == f, ], type = "prob")
write.csv(p, row.names = FALSE)
"""


def from_r(script):
    done = subprocess.run(
        ["Rscript", "-"], input=script, capture_output=True, text=True, check=True
    )
    return pd.read_csv(io.StringIO(done.stdout))


def probabilities(only=""):
    if not shutil.which("Rscript"):
        return print("\nSkipped C5.0, which needs Rscript with the packages C50 and modeldata.")
    heading("Held-out log loss, five folds", "data", "C4.5", "C5.0", "ratio", "C4.5, unsmoothed")
    for name, target in TARGETS.items():
        X = from_r(f"write.csv(modeldata::{name}, row.names = FALSE)")
        y, folds = X.pop(target), np.empty(len(X), int)
        ours = np.empty((2, len(X), y.nunique()))
        for number, (train, test) in enumerate(
            StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
        ):
            folds[test] = number
            for at, model in enumerate([C45Classifier(), C45Classifier(smoothing=0)]):
                ours[at, test] = model.fit(X.iloc[train], y[train]).predict_proba(X.iloc[test])
        with TemporaryDirectory() as folder:
            np.savetxt(path := Path(folder, "folds"), folds, "%d")
            theirs = from_r(C50.format(name=name, target=target, folds=path))[model.classes_]
        theirs = theirs.div(theirs.sum(axis=1), axis=0)
        smoothed, raw, peer = (log_loss(y, each) for each in (*ours, theirs))
        row(name, f"{smoothed:.3f}", f"{peer:.3f}", f"**{smoothed / peer:.2f}**", f"{raw:.2f}")


def awkward(rows, missing, many_levels):
    data, random = classes(rows).split()[0], np.random.default_rng(1)
    X = pd.DataFrame(data.X[:, :10]).add_prefix("x")
    if many_levels:
        codes = random.integers(rows // 20, size=rows)
        X["level"], data.y = pd.Categorical(codes), data.y ^ (codes % 3 == 0)
    return X.mask(random.random(X.shape) < missing), data.y


def growth(only=""):
    learners = {"C4.5": C45Classifier(), "CART": CARTClassifier(), "regression": CARTRegressor()}
    heading("300,000 rows against 30,000, in time", "input", *learners)
    for missing, many_levels in (0, False), (0.3, False), (0.7, False), (0, True), (0.1, True):
        name = f"{missing:.0%} missing" + ", levels = rows/20" * many_levels
        if only not in name:
            continue
        inputs, cells = [awkward(n, missing, many_levels) for n in (30_000, 300_000)], []
        for model in learners.values():
            model.fit(*awkward(1000, missing, many_levels))
            small, large = (seconds(lambda m=model, d=data: m.fit(*d)) for data in inputs)
            cells.append(f"**{large / small:.1f}x** ({duration(large)})")
        row(name, *cells)
