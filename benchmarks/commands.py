"""Snakemake and the command line, each beside the least that such a command could take."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from inputs import ROOT, classes
from timing import duration, heading, row, seconds

from occamtree import read_table

BIN = Path(sys.executable).parent
SNAKEMAKE = [BIN / "snakemake", "--cores", "2", "-s", ROOT / "Snakefile"]
SCRIPT = """import pandas, pickle, sklearn.tree
rows = pandas.read_csv("data.csv"); y = rows.pop("y")
"""
FIT = (
    SCRIPT
    + "pickle.dump(sklearn.tree.DecisionTreeClassifier().fit(rows, y), open('m.pickle', 'wb'))"
)
PREDICT = (
    SCRIPT + "print(pandas.Series(pickle.load(open('m.pickle', 'rb')).predict(rows)).to_csv())"
)
FIRST_FIT = """import occamtree, sklearn.datasets, time
data, model = sklearn.datasets.load_iris(return_X_y=True), occamtree.C45Classifier()
start = time.time()
model.fit(*data); print(time.time() - start)"""


def timed(command, folder, **environment):
    start = time.perf_counter()
    subprocess.run(
        command, cwd=folder, env=os.environ | environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def pipeline(only=""):
    unit = statistics.median(timed([BIN / "snakemake", "--version"], ROOT) for _ in range(5))
    heading(
        f"Snakemake on two cores (`snakemake --version` took {duration(unit)})",
        "run",
        "time",
        "multiple",
    )

    def show(name, time):
        row(name, duration(time), f"**{time / unit:.1f}x**")

    with TemporaryDirectory() as name:
        folder, cache = Path(name), {"NUMBA_CACHE_DIR": f"{name}/compiled"}

        def fresh(place, *options):
            return timed([*SNAKEMAKE, "-d", folder / place, *options], folder, **cache)

        show("the very first, with compilation", fresh("first"))
        show("from empty results", statistics.median(fresh(f"again-{n}") for n in range(3)))
        show("nothing to do", statistics.median(fresh("first") for _ in range(3)))
        show("1,000 splits", fresh("more", "--config", "splits=1000"))
        environment = os.environ | {"NUMBA_CACHE_DIR": f"{name}/again"}
        first_fit = subprocess.run(
            [sys.executable, "-c", FIRST_FIT], env=environment, capture_output=True
        )
        show("(Python: the first fit after installing)", float(first_fit.stdout))


def command_line(only=""):
    heading("The command line", "rows", "action", "time", "peer", "ratio")
    occamtree, script = BIN / "occamtree", "pandas and scikit-learn"
    with TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for rows in 1_000, 100_000, 1_000_000:
            data = classes(rows).split()[0]
            pd.DataFrame(data.X.round(5)).add_prefix("x").assign(y=data.y).to_csv(path, index=False)
            ours, theirs = (
                seconds(lambda: read_table(path), 2),
                seconds(lambda: pd.read_csv(path), 2),
            )
            row(
                f"{rows:,}",
                "read_table",
                duration(ours),
                "pandas.read_csv",
                f"**{theirs / ours:.2f}x**",
            )
            fit = [occamtree, "fit", path, "--target", "y", "-o", "m.json", "--jobs", "1"]
            actions = {
                "fit": (fit, FIT),
                "fit --learner c45": ([*fit, "--learner", "c45"], FIT),
                "predict": ([occamtree, "predict", "m.json", path], PREDICT),
            }
            for action, (command, peer) in actions.items():
                if rows < 1_000_000:
                    ours = min(timed(command, folder) for _ in range(2))
                    theirs = timed([sys.executable, "-c", peer], folder)
                    row(f"{rows:,}", action, duration(ours), script, f"**{theirs / ours:.2f}x**")
