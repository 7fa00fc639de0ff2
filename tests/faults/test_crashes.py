"""Nothing is lost, and nothing crashes or blows up."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from support.pipeline import TIMEOUT, flowers

from occamtree import C45Classifier, CARTClassifier, CARTRegressor
from occamtree.trees.threads import thread_count

HERE = Path(__file__).parent
CACHED = """
import numpy as np
from occamtree.trees.tree import blank_tree, compact
print(len(compact(blank_tree(3, 2)).nodes))
"""


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def gappy_text(seed, n_rows=500):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(random.choice(list("abcdef"), (n_rows, 2))).mask(
        random.random((n_rows, 2)) < 0.3
    )
    return rows.assign(x=random.random(n_rows)), random.integers(2, size=n_rows), random


@pytest.mark.parametrize("graft", [None, "c45x", "atbop"])
@pytest.mark.parametrize("seed", range(5))
def test_weights_that_nearly_vanish_give_a_sound_tree(seed, graft):
    X, y, random = gappy_text(seed)
    model = C45Classifier(graft=graft).fit(X, y, np.exp(-500 * random.random(len(y)) ** 3))
    assert np.isfinite(model.model_.tree.nodes["weight"]).all()
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


@pytest.mark.slow
def test_extreme_weights_stay_within_every_array(tmp_path):
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = python("-m", "pytest", "-q", "--noconftest", HERE / "extreme_weights.py", **checked)
    assert done.returncode == 0, done.stdout


def test_no_input_is_overwritten(occamtree, tmp_path):
    (tmp_path / "p.names").write_text("a, b.\nx: continuous.\n")
    (tmp_path / "p.data").write_text(cases := "1, a\n2, b\n")
    assert "would overwrite the data" in occamtree("fit p.names -o p.data", 1).err
    assert (tmp_path / "p.data").read_text() == cases
    (tmp_path / "results/a").mkdir(parents=True)
    (tmp_path / "results/a/summary.csv").write_text(flowers())
    assert "overwrites" in occamtree("study results/a/summary.csv --target species --name a", 1).err
    assert [path.name for path in (tmp_path / "results/a").iterdir()] == ["summary.csv"]


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", ["emptied", "unwritable"])
def test_a_damaged_cache_is_compiled_again(tmp_path, pattern, damage):
    assert python("-c", CACHED, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "1\n"
    files = list(tmp_path.rglob(pattern))
    assert files
    for path in files:
        path.unlink()
        path.mkdir() if damage == "unwritable" else path.touch()
    first, second = (python("-c", CACHED, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert first.stdout == second.stdout == "1\n"
    assert ("compiling" in second.stderr) == (damage == "unwritable")


def many_levels(n_rows):
    random = np.random.default_rng(0)
    codes, x = random.integers(n_rows // 20, size=n_rows), random.random(n_rows)
    y = (codes % 2 == 0) ^ (random.random(n_rows) < 0.1)
    level = pd.Series(codes).mask(random.random(n_rows) < 0.1).astype("category")
    return pd.DataFrame({"level": level, "x": x}), y


@pytest.mark.parametrize("graft", [None, "c45x", "atbop"])
def test_missing_values_are_not_shared_among_hundreds_of_levels(graft):
    X, y = many_levels(4000)
    X = X.assign(c=np.arange(4000) % 2 == 0)
    model = C45Classifier(graft=graft).fit(X, y)
    tree, lacking = model.model_.tree, X.level.isna()
    assert tree.nodes["arity"][0] == 201 and tree.nodes["weight"][201] == lacking.sum()
    assert "level is missing or unseen" in model.export_text()
    assert C45Classifier(max_levels=None).fit(X, y).model_.tree.nodes["arity"][0] == 200


def test_rules_that_would_repeat_huge_sets_are_refused():
    X, y = many_levels(100_000)
    with pytest.raises(ValueError, match="levels in rules, but the limit is"):
        CARTRegressor().fit(X, y + X.x.sample(frac=1, random_state=0).to_numpy()).export_rules()


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_renders_a_set_of_thousands_of_levels():
    X = pd.DataFrame({"level": [f"level number {number}" for number in range(6000)]})
    dot = CARTClassifier().fit(X, np.arange(6000) % 2).export_dot()
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True, check=True)
    assert "5998" in drawn.stdout or "5999" in drawn.stdout


@pytest.mark.slow
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_ends_a_long_fit_from_inside_the_grower(n_jobs):
    script = f"""
import signal, numpy as np, occamtree
from occamtree.trees.grow import builder
random = np.random.default_rng(0)
X, y = random.random((300_000, 20)), random.integers(2, size=300_000)
X[random.random(X.shape) < 0.6] = np.nan
model = occamtree.CARTClassifier(share_missing=True, n_jobs={n_jobs})
model.fit(X[:50], y[:50])

# Say when growing starts. From then on the fit has 30 s of processor time.
first_call, grow_nodes = iter([True]), builder.grow_nodes
def announced(**arguments):
    if next(first_call, False):
        signal.setitimer(signal.ITIMER_VIRTUAL, 30)
        print("growing", flush=True)
    return grow_nodes(**arguments)
builder.grow_nodes = announced

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
model.fit(X, y)  # takes many minutes
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, stderr=-1) as process:
        try:
            assert process.stdout.readline() == b"growing\n"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1)
            process.send_signal(signal.SIGINT)
            traceback = process.communicate(timeout=TIMEOUT)[1]
            assert process.returncode == -signal.SIGINT
            assert b"KeyboardInterrupt" in traceback and b", in grow\n" in traceback
        finally:
            process.kill()


def test_all_cores_are_those_that_joblib_counts(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert thread_count(-1, 10**6) == joblib.cpu_count() == 1


@pytest.mark.slow
def test_the_warm_up_leaves_a_first_fit_only_the_grower_to_compile(tmp_path):
    cache, file = tmp_path / "cache", tmp_path / "flowers.csv"
    file.write_text(flowers())
    python("-m", "occamtree.cli.warm_up", NUMBA_CACHE_DIR=str(cache))
    before = set(cache.rglob("*.nbc"))
    fit = python(
        "-m", "occamtree", "fit", str(file), "--target", "species", NUMBA_CACHE_DIR=str(cache)
    )
    assert "Iris-setosa" in fit.stdout
    (compiled,) = set(cache.rglob("*.nbc")) - before
    assert "grow_nodes" in compiled.name
