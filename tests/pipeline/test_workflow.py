"""The workflow as Snakemake's own tools see it."""

import re

from support.pipeline import CHECKOUT, snakemake


def test_the_linter_finds_nothing(empty):
    assert "in a good condition" in empty.succeed(snakemake("--lint")).stderr


def test_snakemake_can_write_its_own_report(finished):
    assert finished.run("--report", "run.html").jobs == set()
    page = (finished.path / "run.html").read_text("utf-8")
    assert all(name in page for name in ("summary.csv", "votes.svg", "graft"))


def test_a_single_file_can_be_asked_for(empty):
    assert empty.run("--", "results/small/splits/iris/0-3.npz").rules == {"clean", "split"}


def test_each_rule_declares_its_threads_and_memory_and_each_chunk_its_group():
    text = "\n".join(path.read_text("utf-8") for path in CHECKOUT.glob("workflow/rules/*.smk"))
    rules = dict(re.findall(r"^rule (\w+):\n((?: .*\n)+)", text, re.M))
    assert {"download", "train", "report"} < rules.keys()
    for name, body in rules.items():
        assert "threads:" in body and "mem_mb=" in body, name
        assert ("group:" in body) == ("{{chunk}}" in body), name


def test_a_run_that_stops_short_of_the_report_prints_no_older_answer(finished):
    assert "Report:" in finished.run().stdout
    assert "Report:" not in finished.run("--", "results/small/summary.csv", seed=1).stdout
