"""A researcher's measure, compressor, encoding and learner, in the folder of the run."""

import gc
import sys
import types

import numpy as np
import pandas as pd
import pytest
from support.pipeline import (
    FROM_COMPRESS,
    FROM_EVALUATE,
    FROM_SERIALIZE,
    SMALL,
    Folder,
    append,
    read_csv,
)
from support.tables import random_table

from occamtree.complexity import measures
from occamtree.study.files import read_splits
from workflow.scripts import evaluate, split, train

MODULES = {
    "depths.py": """
from lab import factor

def depth(fit):
    assert list(fit.X_test) == list(fit.X_train) and len(fit.X_test) == 30
    assert (fit.model.predict(fit.X_train) == fit.y_train).mean() > 0.6
    assert len(fit.model.apply(fit.X_test)) == 30
    return factor() * fit.model.get_depth()
""",
    "lab/__init__.py": "from .constants import factor\n",
    "lab/constants.py": "def factor():\n    return 1\n",
    "sizes.py": "def size(text):\n    return len(text) / 8\n",
    "texts.py": "def text(blocks):\n    return b'x' * sum(block.size for block in blocks)\n",
    "models.py": """
from sklearn.tree import DecisionTreeClassifier

class Stump(DecisionTreeClassifier):
    def __init__(self, depth=1):
        self.depth = depth
        super().__init__(max_depth=depth, random_state=0)
""",
}
CONFIG = SMALL | {
    "models": ["c45", "stump"],
    "measures": ["k_complexity", "depths:depth"],
    "selection": ["depths:depth", "mdl"],
    "compressor": "sizes:size",
    "catalogue": {"iris": {"encoding": "texts:text"}},
    "learners": {"stump": {"estimator": "models:Stump", "depth": 1}},
}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("lab"), CONFIG)
    (folder.path / "lab").mkdir()
    for name, source in MODULES.items():
        (folder.path / name).write_text(source)
    folder.run()
    return folder


@pytest.fixture
def lab(first_run, tmp_path):
    return first_run.copy(tmp_path / "lab")


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_each_gives_its_figures(first_run):
    means = first_run.means()
    assert means["iris", "stump", "depths:depth"] == 1 < means["iris", "c45", "depths:depth"]
    assert means["iris", "stump", "nodes"] == 3
    assert means["iris", "c45", "k_complexity"] == 30 * 5 / 8
    assert "depths:depth" in {row["measure"] for row in read_csv(first_run.results / "occam.csv")}


@pytest.mark.slow
def test_an_edit_to_each_reruns_just_what_depends_on_it(lab):
    assert lab.run().jobs == set()
    edit(lab.path / "lab/constants.py", "return 1", "return 10")
    assert lab.run().rules == FROM_EVALUATE
    edit(lab.path / "sizes.py", "/ 8", "/ 4")
    assert lab.run().rules == FROM_COMPRESS
    edit(lab.path / "texts.py", "b'x'", "b'xy'")
    assert lab.run().rules == FROM_SERIALIZE
    edit(lab.path / "models.py", "max_depth=depth", "max_depth=depth + 1")
    outcome = lab.run()
    assert outcome.rules == FROM_SERIALIZE | {"train"}
    assert not any("/c45/" in job for job in outcome.jobs)
    assert lab.means()["iris", "stump", "depths:depth"] == 20
    assert lab.means()["iris", "stump", "k_complexity"] == 30 * 5 * 2 / 4


@pytest.mark.parametrize(
    "source",
    [
        "import sys\nsys.path.insert(0, 'lab')\nimport constants\n",
        "from lab import (  # helpers (ours)\n    constants,\n)\n",
        "import os, lab.constants as numbers\n",
        "def late():\n    if True: from lab.constants import *\n",
    ],
)
def test_an_import_is_followed_however_it_is_written(empty, source):
    (empty.path / "lab").mkdir()
    (empty.path / "mine.py").write_text(source)
    script, found = "from occamtree.fingerprint import *; print(fingerprint('mine'))", set()
    for value in "12":
        (empty.path / "lab/constants.py").write_text(f"FACTOR = {value}")
        found.add(empty.succeed([sys.executable, "-c", script]).stdout)
    assert len(found) == 2


def test_the_fix_after_a_failure_reaches_the_tables(lab):
    """Snakemake forgets the failed job, whose output nothing else asks for."""
    edit(lab.path / "texts.py", "b'x'", "undefined")
    outcome = lab.attempt(lab.command("--keep-going"))
    assert "texts.py line 2: NameError" in outcome.stderr
    edit(lab.path / "texts.py", "undefined", "b'xyz'")
    lab.run()
    assert {lab.means()["iris", model, "k_complexity"] for model in CONFIG["models"]} == {56.25}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("lab/constants.py", "def factor():\n    return 1 / 0\n", "constants.py line 4: ZeroDiv"),
        ("sizes.py", "def (\n", "sizes.py line 3: SyntaxError"),
        ("sizes.py", "raise SystemExit\n", "sizes.py line 3: SystemExit"),
        ("sizes.py", "size = bytes\n", "sizes:size must return a number of bytes"),
        ("texts.py", "del text\n", "has no attribute 'text'"),
        ("models.py", "    def fit(self, X, y):\n        y.nothing\n", "models.py line 9: Attrib"),
    ],
)
def test_an_error_names_the_users_file_and_line(lab, first_run, file, text, message):
    append(lab.path / file, text)
    outcome = lab.attempt(lab.command())
    assert outcome.status == 1
    assert message in outcome.stderr
    assert "Traceback" not in outcome.stderr
    assert lab.files()["summary.csv"] == first_run.files()["summary.csv"]


def test_a_module_that_is_not_there_is_refused_before_any_job(lab):
    outcome = lab.attempt(lab.command(measures=["mylab:depth"]))
    assert (outcome.status, outcome.jobs) == (1, set())
    assert "there is no module 'mylab'" in outcome.stderr


def test_a_forest_and_a_learner_with_its_own_grafting_can_be_compared(finished, small):
    learners = {
        "forest": {"estimator": "sklearn.ensemble:RandomForestClassifier", "n_estimators": 3},
        "direct": {"estimator": "C45Classifier", "prune": False, "graft": "c45x"},
    }
    finished.run(models=["forest", "direct"], learners=learners)
    means = finished.means()
    assert means["iris", "direct", "nodes"] == small.means()["iris", "c45x", "nodes"]
    assert means["iris", "forest", "nodes"] > 9


def arrays_within(root):
    """Every array that can be reached from an object, short of going through code."""
    seen, pending = set(), [root]
    while pending:
        each = pending.pop()
        if id(each) in seen or isinstance(each, type | types.ModuleType | types.FunctionType):
            continue
        seen.add(id(each))
        if isinstance(each, np.ndarray):
            yield each
            pending.append(each.base)
        pending += gc.get_referents(each)


@pytest.mark.parametrize("name", ["spy", "k_spy_test", "k_complexity_too"])
def test_a_measure_cannot_reach_a_test_label_under_any_name(tmp_path, monkeypatch, name):
    table, found = random_table(0, 100, 0), []  # each target is a number of its own

    def spy(fit):
        assert isinstance(fit.X_test, pd.DataFrame) and len(fit.y_train) == 80
        found.extend(each.ravel() for each in arrays_within(fit) if each.dtype == float)
        return 0

    measure = measures.Measure(spy, name, measures.UNLABELLED_ROWS)
    monkeypatch.setitem(measures.MEASURES, name, measure)
    files = data, splits, _ = [tmp_path / f"{each}.npz" for each in ("table", "splits", "trees")]
    table.save(data)
    split.run(data, splits, "0-0", {"seed": 0, "train_fraction": 0.8})
    train.run(*files, {"estimator": "CARTRegressor"})
    evaluate.run(*files, [], tmp_path / "scores.json", {"dataset": "d", "model": "m"}, [name])
    rows, reachable = next(read_splits(splits)), np.concatenate(found)
    assert np.isin(table.y[rows.train], reachable).all()
    assert not np.isin(table.y[rows.test], reachable).any()
