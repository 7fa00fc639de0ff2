"""The workflow as Snakemake's own tools see it."""

import os
import re
import shutil
import sys

import pytest
from support.pipeline import CHECKOUT, FROM_CLEAN, append, flowers, occamtree, read_csv, snakemake

from occamtree.study.safeguards import lock


def test_the_linter_finds_nothing(empty):
    assert "in a good condition" in empty.succeed(snakemake("--lint")).stderr


def test_snakemake_can_write_its_own_report(finished):
    assert finished.run("--report", "run.html").jobs == set()
    page = (finished.path / "run.html").read_text("utf-8")
    assert all(name in page for name in ("summary.csv", "votes.svg", "graft"))


def test_a_single_file_can_be_asked_for(empty):
    assert empty.run("--", "results/small/splits/iris/0-3.npz").rules == {"clean", "split"}


def test_each_chunk_declares_its_group_and_memory():
    text = "\n".join(path.read_text("utf-8") for path in CHECKOUT.glob("workflow/rules/*.smk"))
    rules = dict(re.findall(r"^rule (\w+):\n((?: .*\n)+)", text, re.M))
    assert {"download", "train", "report"} < rules.keys()
    for name, body in rules.items():
        assert ("mem_mb=" in body) != ("localrule: True" in body), name
        assert ("group:" in body) == ("mem_mb=memory," in body), name


def test_jobs_record_their_timings_and_logs(small):
    assert read_csv(small.results / "benchmarks/train/iris/c45/0-3.tsv")
    assert (small.results / "logs/train/iris/c45/0-3.log").read_text().endswith("finished\n")


def snapshot(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in paths}


@pytest.mark.slow
def test_a_dry_run_changes_nothing_and_no_study_touches_anothers_files(finished, small):
    shutil.copytree(finished.results, finished.path / "results/old")
    finished.run(seed=1)
    append(finished.results / "blocks/iris/c45/test/0-3/0.txt", "edited")
    command = finished.command("--dry-run", study="old")
    before, own = snapshot(finished.path / "results"), snapshot(finished.results)
    finished.succeed(command)
    finished.run("--dry-run")
    assert snapshot(finished.path / "results") == before
    finished.run(study="old", seed=2)
    assert snapshot(finished.results) == own
    assert (finished.path / "results/old/summary.csv").read_bytes() != small.files()["summary.csv"]


def test_a_dry_run_in_an_empty_folder_makes_no_results(empty):
    empty.run("--dry-run")
    assert not (empty.path / "results").exists()


def test_an_edited_block_file_is_never_read(finished, empty):
    append(finished.results / "blocks/iris/c45/test/0-3/0.txt", "edited " * 99)
    assert finished.run().jobs == set()
    finished.run(compressor="xz")
    empty.run(compressor="xz")
    assert finished.files() == empty.files()


def test_deleting_all_output_leaves_no_result(finished):
    finished.run("--delete-all-output")
    assert finished.files() == {}


def test_configs_that_name_no_study_keep_apart(empty):
    for seed, name in enumerate(["a/study.yaml", "b/study.yaml"]):
        (empty.path / name).parent.mkdir()
        (empty.path / name).write_text(f"{{datasets: [iris], splits: 2, seed: {seed}}}")
        first = empty.succeed(occamtree("run", "--study", name))
    assert len({path.read_bytes() for path in empty.path.glob("results/*/summary.csv")}) == 2
    assert not (empty.path / "results/paper").exists()
    assert empty.succeed(occamtree("run", "--study", name)).stdout == first.stdout


def test_a_users_profile_cannot_hide_a_change(empty):
    (empty.path / "mine").mkdir()
    (empty.path / "mine/config.yaml").write_text("{rerun-triggers: mtime, drop-metadata: true}")
    empty.environment["SNAKEMAKE_PROFILE"] = str(empty.path / "mine")
    empty.config |= {
        "datasets": ["own"],
        "catalogue": {"own": {"path": "f.csv", "target": "species"}},
    }
    (empty.path / "f.csv").write_text(flowers())
    empty.run()
    assert empty.run().jobs == set()
    before = empty.means()
    (empty.path / "f.csv").write_text(flowers().replace("versicolor", "setosa"))
    assert empty.run().rules == FROM_CLEAN
    assert empty.means() != before


def test_our_profile_is_found_beside_a_folder_of_its_name(finished):
    (finished.path / "default").mkdir()
    assert "profiles/default" in finished.run().stderr


MODULE = f"""
module razor:
    snakefile: "{CHECKOUT / "Snakefile"}"
    config: dict(study="small", datasets=["iris"], splits=4, seed=config["seed"])

use rule * from razor as razor_*
"""


@pytest.mark.parametrize(
    "options", [["--force-use-threads"], pytest.param([], marks=pytest.mark.slow)]
)
def test_it_runs_as_a_module_even_where_only_time_stamps_count(empty, small, options):
    (empty.path / "Snakefile").write_text(MODULE)
    command = [sys.executable, "-m", "snakemake", "razor_all", "--cores", "2", *options]
    empty.succeed([*command, "--config", "seed=1"])
    assert empty.succeed([*command, "--config", "seed=1"]).jobs == set()
    empty.succeed([*command, "--rerun-triggers", "mtime", "--config", "seed=0"])
    assert empty.files() == small.files()


def test_it_runs_as_a_module_under_a_prefix(empty, small):
    (empty.path / "Snakefile").write_text(
        MODULE.replace("    config:", '    prefix: "sub"\n    config:')
    )
    command = [sys.executable, "-m", "snakemake", "razor_all", "-c2", "--force-use-threads"]
    empty.succeed([*command, "--config", "seed=0"])
    assert "Nothing to be done" in empty.succeed([*command, "--config", "seed=0"]).stderr
    summary = empty.path / "sub/results/small/summary.csv"
    assert summary.read_bytes() == small.files()["summary.csv"]


def test_a_system_without_posix_locks_gets_one_line(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "lockf")
    with pytest.raises(OSError, match="needs POSIX file locks"):
        lock(tmp_path)


def test_a_run_that_stops_short_of_the_report_prints_no_older_answer(finished):
    assert "Report:" in finished.run().stdout
    assert "Report:" not in finished.run("--", "results/small/summary.csv", seed=1).stdout
