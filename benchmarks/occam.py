"""The Occam tree on real tables: beside its peers, without each step, and as the rows grow."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import peers
from inputs import classes
from joblib import Parallel, delayed
from quality import KEPT, splits, suite
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss, r2_score
from tables import DESIGN_CLASSES, DESIGN_NUMBERS, FRESH_CLASSES, FRESH_NUMBERS, real_splits
from threadpoolctl import threadpool_limits
from timing import duration, heading, row, seconds

from occamtree import OccamClassifier
from occamtree.estimators.inputs import training_data
from occamtree.models.fit import fit_model
from occamtree.models.model import Model
from occamtree.trees.occam.search import search
from occamtree.trees.occam.task import Task
from occamtree.trees.scoring import mean_auc
from occamtree.trees.teaching.settings import Settings
from occamtree.trees.teaching.totals import label_matrix


class RawLabels:
    """No teacher at all."""

    is_held_out = False

    def soft_labels(self, data, cells):
        return [label_matrix(data.table)] * len(data.training_sets)


WITHOUT = {
    "nothing": Task(),
    "the teacher": Task(teacher=RawLabels(), settings=Settings(lesson_rows=0, teacher_rows=0)),
    "the forest": Task(settings=Settings(forest_trees=0)),
    "the share of the real labels": Task(settings=Settings(trusts_clean_labels=False)),
    "probes": Task(settings=Settings(lesson_rows=0)),
    "refining": Task(settings=Settings(refined_up_to=0)),
    "the teacher's say in the leaves": Task(settings=Settings(teacher_rows=0)),
    "clipping": Task(settings=Settings(clipped_share=0)),
    "the folds' trees": Task(settings=Settings(other_starts_up_to=0)),
}


def score(expected, test):
    """AUC for classes, and R² for a number."""
    if test.schema.target.discrete:
        return mean_auc(expected, test.y, np.ones(len(test)))
    return r2_score(test.y, expected[:, 0])


def real_trial(name, train, test):
    estimator = "OccamClassifier" if train.schema.target.discrete else "OccamRegressor"
    default = fit_model(estimator, {}, train)
    sixteen = fit_model(estimator, {"max_leaves": 16}, train)
    return {
        "dataset": name,
        "metric": "AUC" if train.schema.target.discrete else "R²",
        "rows": len(train) + len(test),
        "leaves": default.get_n_leaves(),
        "Occam": score(default.expected(test.X), test),
        "Occam, 16 leaves": score(sixteen.expected(test.X), test),
        "scikit-learn, 16 leaves": score(peers.sixteen_leaves(train, test), test),
        "LightGBM": score(peers.booster(train, test), test),
    }


def real_tables(only=""):
    trials = (delayed(real_trial)(*split) for split in real_splits(FRESH_CLASSES, FRESH_NUMBERS))
    means = pd.DataFrame(Parallel(-1)(trials)).groupby(["dataset", "metric"], sort=False).mean()
    means.to_csv(KEPT / "real-tables.csv", float_format="%.6g")
    heading("Real tables", "data", "metric", *means.columns)
    for names, figures in means.iterrows():
        row(*names, *(f"{figure:.6g}" for figure in figures.round(3)))


def sharp_rules():
    """Tables on which a rare class is exactly the rows past one cut."""
    for seed in range(10):
        X = np.random.default_rng(seed).normal(size=(22_000, 6))
        table = training_data(X, X[:, 0] > 2.2, classify=True).table
        yield "sharp", table.take(np.arange(2_000)), table.take(np.arange(2_000, len(X)))


def ablation_trial(group, train, test):
    records = []
    for step, task in WITHOUT.items():
        trees, sizes = search(train, np.ones(len(train)), task)
        model = Model(schema=train.schema, trees=trees, sizes=sizes)
        figures = {"without": step, group: score(model.expected(test.X), test)}
        if group not in ("AUC", "R²"):
            sized = {group: model}
            if group == "error":
                sized["error, 4 leaves"] = model.cut(4)
            for name, cut in sized.items():
                figures[name] = 100 * np.mean(cut.predictions(test.X) != test.y)
        records.append(figures)
    return records


def ablation(only=""):
    """On the data that the tree was designed on, since this is how its steps were chosen."""
    groups = {
        "AUC": real_splits(DESIGN_CLASSES, {}, most_rows=9_000),
        "R²": real_splits({}, DESIGN_NUMBERS, most_rows=9_000),
        "error": ((name, *split) for name, table in suite(True) for split in splits(table)),
        "error, sharp rule": sharp_rules(),
    }
    trials = (
        delayed(ablation_trial)(group, train, test)
        for group, cases in groups.items()
        for _, train, test in cases
    )
    records = [record for of_trial in Parallel(-1)(trials) for record in of_trial]
    means = pd.DataFrame(records).groupby("without", sort=False).mean()
    means.to_csv(KEPT / "ablation.csv", float_format="%.5g")
    heading("The Occam tree without each step", "without", *means.columns)
    for step, figures in means.iterrows():
        row(step, *(f"{figure:.4g}" for figure in figures))


def noisy(n_rows, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, 10))
    return X, X[:, 0] + X[:, 1] + 2 * random.normal(size=n_rows) > 0


def learning_curve(only=""):
    heading("One noisy problem as the rows grow", "rows", "log loss", "error (%)", "leaves")
    X_test, y_test = noisy(200_000, seed=99)
    for n_rows in 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000:
        seeds = range(10 if n_rows <= 10_000 else 2)
        models = [OccamClassifier().fit(*noisy(n_rows, seed)) for seed in seeds]
        loss = np.mean([log_loss(y_test, model.predict_proba(X_test)) for model in models])
        error = 100 * np.mean([1 - model.score(X_test, y_test) for model in models])
        leaves = np.mean([model.get_n_leaves() for model in models])
        row(f"{n_rows:,}", f"{loss:.4f}", f"{error:.1f}", f"{leaves:.0f}")


def occam_speed(only=""):
    heading("The Occam tree, one thread", "rows x 20", "time", "in boosters", "memory")
    for n_rows in 500, 4_000, 20_000, 150_000:
        data = classes(n_rows).split()[0]
        tracemalloc.start()
        OccamClassifier().fit(data.X, data.y)
        memory = tracemalloc.get_traced_memory()[1] / data.X.nbytes
        tracemalloc.stop()
        with threadpool_limits(1):
            ours, booster = (
                seconds(partial(model.fit, data.X, data.y), 2)
                for model in (
                    OccamClassifier(),
                    HistGradientBoostingClassifier(early_stopping=False),
                )
            )
        memory_text = f"{memory:.1f}x" if n_rows > 50_000 else ""
        row(f"{n_rows:,}", duration(ours), f"{ours / booster:.1f}", memory_text)
