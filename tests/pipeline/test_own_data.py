"""Studies of a user's file."""

import hashlib
import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support.pipeline import FROM_CLEAN, SUMMARIES, flowers, occamtree, outputs_of, read_csv


@pytest.fixture
def served(tmp_path):
    """The URL of flowers.csv on a loopback server."""
    (tmp_path / "flowers.csv").write_text(flowers())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/flowers.csv"
        server.shutdown()


def study(file, *options):
    return occamtree("study", file, "--target", "species", "--splits", 3, "--cores", 1, *options)


def test_a_file_and_a_url_serve_as_data_sets_and_an_edit_reruns_only_its_jobs(finished, served):
    file = finished.path / "own.csv"
    file.write_text(flowers())
    read = {"target": "species", "encoding": "c45"}
    checksum = hashlib.sha256(file.read_bytes()).hexdigest()
    finished.environment["no_proxy"] = "127.0.0.1"
    finished.config |= {
        "datasets": ["iris", "own", "remote"],
        "catalogue": {
            "own": {"path": "own.csv", **read},
            "remote": {"url": served, "sha256": checksum, **read},
        },
    }
    finished.run()
    before = finished.means()
    assert {dataset for dataset, _, _ in before} == {"iris", "own", "remote"}
    assert all(mean == before["iris", model, metric] for (_, model, metric), mean in before.items())

    file.write_text(flowers().replace("versicolor", "setosa"))
    jobs = finished.run().jobs
    assert {job for job in jobs if "/own" not in job} == SUMMARIES
    assert finished.means()["own", "c45", "nodes"] != before["own", "c45", "nodes"]


def test_an_edit_to_a_large_file_is_noticed_though_its_size_and_time_are_the_same(empty):
    header, rows = flowers().split("\n", 1)
    file = empty.path / "large.csv"
    file.write_text(f"{header}\n{rows * 250}")
    empty.config |= {
        "datasets": ["large"],
        "splits": 1,
        "catalogue": {"large": {"path": file.name, "target": "species"}},
    }
    empty.run()
    before, status = empty.means(), file.stat()
    file.write_text(file.read_text().replace("setosa", "sedosa", 2000))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert file.stat().st_size == status.st_size > 1_000_000
    assert empty.run().rules == FROM_CLEAN
    assert empty.means()["large", "c45", "test_error"] > before["large", "c45", "test_error"]


@pytest.mark.slow
def test_studies_in_one_folder_keep_apart_even_when_started_together(empty):
    for name, text in ("a", flowers()), ("b", flowers().replace("versicolor", "setosa")):
        (empty.path / name).mkdir()
        (empty.path / name / "flowers.csv").write_text(text)
    (empty.path / "gzip.yaml").write_text("compressor: gzip\n")
    commands = [
        study("a/flowers.csv"),
        study("b/flowers.csv"),
        study("a/flowers.csv", "--configfile", "gzip.yaml"),
    ]
    processes = [empty.start(command) for command in commands]
    answers = [stdout for stdout, _ in outputs_of(processes)]
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert ["(3 levels)" in answer for answer in answers] == [True, False, True]
    assert len({path.read_bytes() for path in empty.path.glob("results/*/summary.csv")}) == 3
    again = empty.succeed(commands[0])
    assert (again.jobs, again.stdout) == (set(), answers[0])


def test_of_two_studies_that_ask_for_one_name_only_one_gets_it(empty):
    (empty.path / "a.csv").write_text(flowers())
    (empty.path / "b.csv").write_text(flowers())
    processes = {name: empty.start(study(f"{name}.csv", "--name", "mine")) for name in "ab"}
    outputs = dict(zip(processes, outputs_of(processes.values()), strict=True))
    winner, loser = sorted(processes, key=lambda name: processes[name].returncode)
    assert (processes[winner].returncode, processes[loser].returncode) == (0, 1)
    assert "holds another study" in outputs[loser][1]
    rows = read_csv(empty.path / "results/mine/summary.csv")
    assert {row["dataset"] for row in rows} == {f"my-{winner}"}


def test_a_study_cannot_take_the_name_of_a_bundled_one(empty):
    (empty.path / "a.csv").write_text(flowers())
    outcome = empty.attempt(study("a.csv", "--name", "measures"))
    assert outcome.status == 1
    assert "reserved" in outcome.stderr
