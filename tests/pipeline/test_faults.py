"""After a fault, the same command gives the same bytes as if nothing had happened."""

import os
import random
import resource
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from functools import partial

import pytest
from support.pipeline import FROM_CLEAN, FROM_GRAFT, TIMEOUT, Folder, append, differing, snakemake

pytestmark = pytest.mark.slow

STUDY = {"study": "faults", "datasets": ["iris", "credit"], "splits": 30, "chunk": 15}
INTERMEDIATES = [
    "../downloads/*/iris.data",
    "data/iris/table.npz",
    "splits/iris/0-3.npz",
    "trees/iris/c45/0-3.npz",
    "trees/iris/c45x/0-3.npz",
    "blocks/iris/c45/test/0-3/2.txt",
    "blocks/iris/c45/test/0-3/2.txt.Z",
    "evaluations/iris/c45x/0-3.json",
]


@pytest.fixture(scope="module")
def seeds(tmp_path_factory, small):
    """The study under two seeds, and how long it takes once its code is compiled."""
    folders = [Folder(tmp_path_factory.mktemp("seed"), STUDY | {"seed": seed}) for seed in (0, 1)]
    for folder in folders:
        start = time.monotonic()
        folder.run()
    return *folders, time.monotonic() - start


def halve(path):
    os.truncate(path, path.stat().st_size // 2)


@pytest.mark.parametrize("number", range(20))
def test_a_killed_run_can_simply_be_run_again(seeds, tmp_path, number):
    """The killed run starts afresh, or replaces other results; then those may be wanted back."""
    old, new, duration = seeds
    folder = old.copy(tmp_path / "work") if number % 3 else Folder(tmp_path / "work", STUDY)
    folder.environment["TMPDIR"] = str(tmp_path)
    process = folder.start(folder.command(seed=1), start_new_session=True)
    time.sleep(duration * random.Random(number).uniform(0.25, 1))  # before that, Python starts
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    wanted = old if number % 3 == 2 else new
    folder.run(seed=wanted.config["seed"])
    assert folder.files() == wanted.files()


@pytest.mark.parametrize("limit", [0, 300, 2_000, 5_000, 10_000])
def test_a_limit_on_file_size_fails_clearly_and_leaves_no_wrong_result(empty, small, limit):
    limited = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
    outcome = empty.attempt(empty.command(), preexec_fn=limited)
    assert outcome.status != 0
    assert outcome.stdout.strip() == ""
    assert "File too large" in outcome.stderr or "No usable temporary" in outcome.stderr
    empty.run()
    assert empty.files() == small.files()


@pytest.mark.parametrize("free_kb", [0, 40, 120, 200, 280])
def test_a_full_disk_fails_clearly_and_leaves_no_wrong_result(empty, small, free_kb):
    namespace = ["unshare", "--map-root-user", "--mount"]
    mount = "mkdir -p disk && mount -t tmpfs -o size=8m tmpfs disk"
    if not shutil.which("unshare") or empty.attempt([*namespace, "sh", "-c", mount]).status:
        pytest.skip("cannot mount a small disk")
    run = shlex.join(empty.command())
    script = f"""{mount} && cd disk && cp ../study.yaml . || exit 2
        head -c {(8192 - 4 - free_kb) * 1024} /dev/zero > ballast
        {run} > ../full.out 2> ../full.err && exit 3
        rm ballast && {run} && cp -a results .."""
    empty.succeed([*namespace, "sh", "-c", script])
    said = (empty.path / "full.err").read_text()
    assert "No space left on device" in said
    assert "Traceback" not in said.split("Building DAG")[1]  # before, only Snakemake has run
    assert (empty.path / "full.out").read_text().strip() == ""
    assert empty.files() == small.files()


@pytest.mark.parametrize("damage", [os.unlink, halve])
@pytest.mark.parametrize("pattern", [*INTERMEDIATES, "summary.csv", "table.md"])
def test_a_deleted_or_truncated_file_is_made_again(finished, small, pattern, damage):
    (path,) = finished.results.glob(pattern)
    content = path.read_bytes()
    damage(path)
    finished.run()
    assert path.read_bytes() == content
    assert differing(finished.files(), small.files()) == []


def test_damage_reruns_no_earlier_stage(finished):
    halve(finished.results / "trees/iris/c45x/0-3.npz")
    assert finished.run().rules == FROM_GRAFT


def test_an_edited_table_is_set_aside_and_not_lost(finished, small):
    append(finished.results / "table.md", "My remarks.\n")
    assert "table.md.changed" in finished.run().stderr
    assert (finished.results / "table.md.changed").read_text("utf-8").endswith("My remarks.\n")
    assert differing(finished.files(), small.files()) == []


@pytest.mark.parametrize("damage", [os.unlink, halve])
def test_a_file_is_not_trusted_when_its_seal_is_damaged_too(finished, small, damage):
    halve(finished.results / "summary.csv")
    damage(finished.results / "logs/aggregate.json")
    finished.run()
    assert finished.files() == small.files()


@pytest.mark.parametrize("lost", [".snakemake", ".snakemake/metadata"])
def test_old_results_are_not_taken_for_new_when_snakemakes_records_are_lost(empty, small, lost):
    empty.run(seed=1)
    shutil.rmtree(empty.path / lost)
    assert empty.run().rules == FROM_CLEAN
    assert empty.files() == small.files()


def test_results_put_back_from_a_backup_are_not_taken_for_the_latest(empty, small, tmp_path):
    empty.run(seed=1)
    backup = shutil.copytree(empty.results, tmp_path / "backup")
    empty.run()
    shutil.rmtree(empty.results)
    shutil.copytree(backup, empty.results)
    empty.run()
    assert empty.files() == small.files()


def test_runs_that_start_together_take_turns(empty, small):
    commands = [empty.command(), empty.command(), snakemake("--configfile", "study.yaml")]
    processes = [empty.start(command, stderr=subprocess.STDOUT) for command in commands]
    said = [process.communicate(timeout=TIMEOUT)[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0], said
    assert sum("Nothing to be done" in text for text in said) == 2
    assert empty.files() == small.files()
