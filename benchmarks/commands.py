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
from timing import duration, heading, row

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
FIRST_FIT = """import occamtree, pandas
rows = pandas.read_csv("numbers.csv"); y = rows.pop("y")
occamtree.OccamClassifier().fit(rows, y)"""


def timed(command, folder, **environment):
    start = time.perf_counter()
    subprocess.run(
        command, cwd=folder, env=os.environ | environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def start_ups(title):
    """Start a table, and give the function that adds a row to it."""
    unit = statistics.median(timed([BIN / "snakemake", "--version"], ROOT) for _ in range(7))
    heading(f"{title} (`snakemake --version` took {duration(unit)})", "run", "time", "start-ups")
    return lambda name, time: row(name, duration(time), f"{time / unit:.1f}")


def write_numbers(path, rows):
    data = classes(rows).split()[0]
    frame = pd.DataFrame(data.X.round(5)).add_prefix("x").assign(y=data.y)
    frame.to_csv(path, index=False)
    return frame


def first_use(only=""):
    show = start_ups("The first use, with an empty cache")
    with TemporaryDirectory() as name:
        folder = Path(name)
        frame = write_numbers(folder / "numbers.csv", 1_000)
        frame.assign(x0=pd.qcut(frame.x0, 4, list("abcd"))).to_csv(
            folder / "levels.csv", index=False
        )
        fit = [BIN / "occamtree", "fit", "--target", "y", "-o", "m.json"]
        for title, command in {
            "`occamtree fit`, 1,000 rows of numbers": [*fit, "numbers.csv"],
            "`occamtree fit`, with a column of levels": [*fit, "levels.csv"],
            "`OccamClassifier` in a Python script": [sys.executable, "-c", FIRST_FIT],
            "the paper's study": [*SNAKEMAKE, "-d", "study"],
        }.items():
            with TemporaryDirectory() as cache:
                show(title, timed(command, folder, NUMBA_CACHE_DIR=cache))


def pipeline(only=""):
    show = start_ups("The paper's study")
    with TemporaryDirectory() as folder:

        def run(place, *options):
            return timed([*SNAKEMAKE, "-d", Path(folder, place), *options], folder)

        run("first")
        show("from empty results", statistics.median(run(f"again-{n}") for n in range(3)))
        show("nothing to do", statistics.median(run("first") for _ in range(3)))
        show("1,000 splits", run("more", "--config", "splits=1000"))


def command_line(only=""):
    heading(
        "Commands beside a script of pandas and scikit-learn",
        "command",
        "1,000 rows",
        "100,000 rows",
    )
    fit = [BIN / "occamtree", "fit", "data.csv", "--target", "y", "-o", "m.json", "--jobs", "1"]
    actions = {
        "fit": (fit, FIT),
        "fit --learner c45": ([*fit, "--learner", "c45"], FIT),
        "predict": ([BIN / "occamtree", "predict", "m.json", "data.csv"], PREDICT),
    }
    cells = {action: [] for action in actions}
    with TemporaryDirectory() as folder:
        for rows in 1_000, 100_000:
            write_numbers(Path(folder, "data.csv"), rows)
            for action, (command, peer) in actions.items():
                ours, theirs = (
                    min(timed(each, folder) for _ in range(3))
                    for each in (command, [sys.executable, "-c", peer])
                )
                cells[action].append(f"**{theirs / ours:.1f}x** ({duration(ours)})")
    for action, own in cells.items():
        row(f"`{action}`", *own)
