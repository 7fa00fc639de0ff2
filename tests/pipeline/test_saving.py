"""Saving a model over an older one leaves one or the other, whole."""

import os
import random
import resource
import signal
import sys
import time
from functools import partial

import pytest
from support.pipeline import CHECKOUT, TIMEOUT, Folder, occamtree

pytestmark = pytest.mark.slow

SAVE_FOR_EVER = """
from occamtree.models.file import load_model, save_model
models = load_model("old.json"), load_model("new.json")
print("saving", flush=True)
while True:
    for model in models:
        save_model(model, "model.json")
"""


def fit(output, *options):
    data = CHECKOUT / "resources/data/pima-indians-diabetes.data"
    return occamtree("fit", data, "--names", *"abcdefghy", "--target", "y", "-o", output, *options)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("models"))
    folder.succeed(fit("old.json", "--min-cases", 50))
    folder.succeed(fit("new.json"))
    (folder.path / "model.json").write_bytes((folder.path / "old.json").read_bytes())
    return folder


def stop_within_a_write(process, folder):
    """Pause the process again and again, until it is caught with a draft."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        process.send_signal(signal.SIGSTOP)
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        if any(folder.glob(".*.part")):
            return
        assert time.monotonic() < deadline
        process.send_signal(signal.SIGCONT)
        time.sleep(0.001)


def test_a_kill_leaves_the_old_model_or_the_new(models, tmp_path):
    """Half of the kills come at any moment, and half in the middle of a write."""
    folder, moments = models.copy(tmp_path / "work"), random.Random(0)
    whole = {(folder.path / name).read_bytes() for name in ("old.json", "new.json")}
    for within_a_write in [False, True] * 10:
        with folder.start([sys.executable, "-c", SAVE_FOR_EVER]) as process:
            try:
                assert process.stdout.readline() == "saving\n"
                time.sleep(moments.uniform(0, 0.05))
                if within_a_write:
                    stop_within_a_write(process, folder.path)
            finally:
                process.kill()
        assert process.returncode == -signal.SIGKILL
        drafts = list(folder.path.glob(".*.part"))
        assert drafts or not within_a_write
        for draft in drafts:
            draft.unlink()
        assert (folder.path / "model.json").read_bytes() in whole


@pytest.mark.parametrize("limit", [0, 1000])
def test_a_full_disk_leaves_the_old_model(models, tmp_path, limit):
    folder = models.copy(tmp_path / "work")
    before = {path: path.read_bytes() for path in folder.path.iterdir()}
    limited = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
    outcome = folder.attempt(fit("model.json"), preexec_fn=limited)
    assert outcome.status == 1
    assert "File too large" in outcome.stderr.splitlines()[-1]
    assert "Traceback" not in outcome.stderr
    assert {path: path.read_bytes() for path in folder.path.iterdir()} == before
