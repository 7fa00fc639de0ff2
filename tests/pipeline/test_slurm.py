"""A study on a real, single-node SLURM."""

import re
from pathlib import Path

import pytest
from support.pipeline import Folder, occamtree

pytestmark = pytest.mark.slurm

STUDY = {"study": "cluster", "datasets": ["iris"], "splits": 6, "chunk": 3}


def test_slurm_runs_a_job_for_each_chunk_and_gives_the_same_files(tmp_path, tmp_path_factory):
    local, cluster = Folder(tmp_path / "local", STUDY), Folder(tmp_path / "cluster", STUDY)
    local.run()
    state = tmp_path_factory.mktemp("slurm")  # short enough for the name of a socket
    run = occamtree("run", "--study", local.path / "study.yaml", "--workflow-profile", "slurm")
    run += ["--slurm-status-command", "squeue", "--slurm-no-account"]  # it keeps no accounts
    run += ["--slurm-init-seconds-before-status-checks", "5"]
    cluster.succeed(["bash", Path(__file__).with_name("with_slurm.sh"), state, *run])
    assert cluster.files() == local.files()
    ends = re.findall(r"JobState=(\w+)", (state / "jobs.txt").read_text())
    assert ends == ["COMPLETED"] * 3  # clean, and the two chunks
    assert cluster.run().jobs == set()
