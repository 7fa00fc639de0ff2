"""Our learners and their peers, each measured in a process of its own."""

import ctypes
import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
from inputs import Data
from sklearn.metrics import accuracy_score, r2_score
from support import weka
from timing import seconds


class Result(NamedTuple):
    seconds: float
    memory: float  # the peak, as a multiple of the input as doubles; NaN if that is under 8 MB
    nodes: int
    score: float  # held-out accuracy, or R2


def score(test, predicted):
    return (r2_score if test.y.dtype.kind == "f" else accuracy_score)(test.y, predicted)


def estimator(model, train, test):
    convert = Data.as_numbers if type(model).__module__.startswith("sklearn") else lambda data: data
    few = train.part(slice(1000))
    model.fit(convert(few).X, few.y, few.weights)  # or the libraries' pages would count as memory
    time, memory = _timed(lambda: model.fit(convert(train).X, train.y, train.weights), train)
    test = convert(test)
    nodes = model.get_n_nodes() if hasattr(model, "get_n_nodes") else model.tree_.node_count
    return Result(time, memory, nodes, score(test, model.predict(test.X)))


def ydf_cart(train, test):
    import ydf

    ydf.verbose(0)
    frames = [_frame(each, str) for each in (train, test)]
    learner = ydf.CartLearner(
        label="y",
        task=ydf.Task.REGRESSION if train.y.dtype.kind == "f" else ydf.Task.CLASSIFICATION,
        weights=None if train.weights is None else "weight",
        max_depth=-1,
        min_examples=1,
        validation_ratio=0.0,
        num_threads=1,
    )
    if train.weights is not None:
        frames = [f.assign(weight=d.weights) for f, d in zip(frames, (train, test), strict=True)]
    models = [None]
    time, memory = _timed(lambda: models.__setitem__(0, learner.train(frames[0])), train)
    model = models[0]
    if train.y.dtype.kind == "f":
        predicted = model.predict(frames[1])
    else:
        predicted = model.predict_class(frames[1]).astype(int)
    return Result(time, memory, model.num_nodes(), score(test, predicted))


def j48(train, test):
    """By Weka's own build time, which leaves out starting Java and reading the file."""
    with TemporaryDirectory() as folder:
        labels = pd.CategoricalDtype(np.union1d(train.y, test.y))
        files = [
            weka.write_arff(
                Path(folder, f"{at}.arff"), _frame(each, "category").astype({"y": labels})
            )
            for at, each in enumerate((train, test))
        ]
        output = weka.run("J48", "-t", files[0], "-T", files[1])
    return Result(
        weka.figure(output, "Time taken to build model"),
        np.nan,
        int(weka.figure(output, "Size of the tree")),
        weka.figure(output, "Correctly Classified Instances") / len(test.y),
    )


def installed(peer):
    return weka.INSTALLED if peer == "weka" else find_spec(peer) is not None


def apart(function, *arguments):
    """Run in a forked child, whose peak memory is its own. It inherits the compiled code."""
    global _job
    _job = function, arguments
    ctypes.CDLL(None).malloc_trim(0)  # or the child would reuse freed memory, and seem to need none
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_run_job).result()


def _run_job():
    return _job[0](*_job[1])


def _timed(fit, train):
    def peak():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024

    before, first = peak(), seconds(fit, patience=1e-9)
    memory = (peak() - before) / (8 * train.X.size) if train.X.size >= 1e6 else np.nan
    return min(first, seconds(fit)) if first < 5 else first, memory


def _frame(data, levels):
    frame = pd.DataFrame(data.X).rename(columns=lambda name: f"x_{name}")
    discrete = frame.select_dtypes("category")
    if levels is str:
        frame[list(discrete)] = (
            discrete.astype(object).map("level {}".format, na_action="ignore").fillna("")
        )
    return frame.assign(y=data.y)
