"""After a fault, the same command gives the same bytes as if nothing had happened."""

import os
import resource
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from functools import partial

import pytest
from support.pipeline import FROM_CLEAN, TIMEOUT, Folder, outputs_of, snakemake

pytestmark = pytest.mark.slow

STUDY = {"study": "faults", "datasets": ["iris", "credit"], "splits": 30, "chunk": 15}


N_KILLS = 20


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    """The study under two seeds, and its jobs."""
    old, new = (Folder(tmp_path_factory.mktemp("seed"), STUDY | {"seed": seed}) for seed in (0, 1))
    old.run()
    return old, new, new.run().jobs


def written_at(path):
    with suppress(FileNotFoundError):  # Snakemake removes a job's log before it runs the job
        return path.stat().st_mtime_ns


@pytest.mark.parametrize("number", range(N_KILLS))
def test_a_killed_run_can_simply_be_run_again(seeds, tmp_path, number):
    """The killed run starts afresh, or replaces other results; then those may be wanted back.

    The kill goes by the run's progress, not by the clock: from its first mark to its last job.
    """
    old, new, jobs = seeds
    folder = old.copy(tmp_path / "work") if number % 3 else Folder(tmp_path / "work", STUDY)
    folder.environment["TMPDIR"] = str(tmp_path)
    due = [job for job in jobs if not (number % 3 and job.startswith("clean"))]
    marks = [folder.results / ".run", *(folder.results / f"logs/{job}.log" for job in due)]
    before = {mark: written_at(mark) for mark in marks}
    n_marks = 1 + len(due) * number // (N_KILLS - 1)

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with folder.start(folder.command(seed=1), start_new_session=True, **quiet) as process:
        deadline = time.monotonic() + TIMEOUT
        try:
            while sum(written_at(mark) not in (None, before[mark]) for mark in marks) < n_marks:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.005)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == -signal.SIGKILL
    last_log = folder.results / "logs/report.log"
    if written_at(last_log) not in (None, before[last_log]):
        assert not last_log.read_text().endswith("finished\n"), "the kill came too late"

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
    assert "Traceback" not in said.partition("occamtree: ")[2]  # before, only Snakemake has run
    assert (empty.path / "full.out").read_text().strip() == ""
    assert empty.files() == small.files()


@pytest.mark.parametrize("name", ["summary.csv", "table.md", "figures/tree.svg"])
def test_a_deleted_final_file_is_made_again(finished, small, name):
    (finished.results / name).unlink()
    finished.run()
    assert finished.files() == small.files()


@pytest.mark.parametrize("folder", ["data", "splits", "trees", "texts", "blocks", "evaluations"])
def test_a_change_is_seen_through_deleted_intermediates(finished, empty, folder):
    shutil.rmtree(finished.results / folder)
    for each in finished, empty:
        each.run(learners={"c45": {"min_cases": 9}})
    assert finished.files() == empty.files()


def test_one_file_asked_for_is_current_though_the_records_are_lost(empty, small):
    empty.run(seed=1)
    shutil.rmtree(empty.path / ".snakemake")
    empty.run("--", "results/small/summary.csv")
    assert empty.files()["summary.csv"] == small.files()["summary.csv"]
    empty.run()
    assert empty.files() == small.files()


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
    said = [stdout for stdout, _ in outputs_of(processes)]
    assert [process.returncode for process in processes] == [0, 0, 0], said
    assert sum("Nothing to be done" in text for text in said) == 2
    assert empty.files() == small.files()
