"""The package, installed far from the checkout, runs the paper's study."""

import os
import shutil
import subprocess
import sys

import pytest
from support.pipeline import CHECKOUT, Folder

pytestmark = pytest.mark.slow


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repository_of_working_files(path):
    """A clone would lack what is not yet committed."""
    names = call(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT
    )
    for name in filter(lambda name: (CHECKOUT / name).is_file(), names.split("\0")):
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, path / name)
    author = "-c", "user.name=Test", "-c", "user.email=test@example.org"
    for step in ["init"], ["add", "."], [*author, "commit", "--message", "All"]:
        call("git", *step, cwd=path)
    return path


def written(*folders):
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: path.stat().st_mtime_ns for path in paths if path.parent.name != "__pycache__"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_gives_the_same_summary_and_keeps_to_its_folder(
    paper, tmp_path, source
):
    repository, venv = repository_of_working_files(tmp_path / "repository"), tmp_path / "venv"
    package = f"git+{repository.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", repository)
        (package,) = tmp_path.glob("dist/*.whl")
    call(sys.executable, "-m", "venv", venv)
    pinned = "--constraint", CHECKOUT / "requirements.txt"
    call(venv / "bin/python", "-I", "-m", "pip", "install", "--no-compile", *pinned, package)
    shutil.rmtree(repository)

    home, scratch = tmp_path / "home", tmp_path / "scratch"
    home.mkdir()
    scratch.mkdir()
    folder = Folder(tmp_path / "empty", {"study": "paper"})
    folder.environment = {"PATH": os.defpath, "HOME": str(home), "TMPDIR": str(scratch)}
    before = written(venv)
    folder.succeed([venv / "bin/occamtree", "run", "--cores", "2"])
    assert folder.files()["summary.csv"] == paper.files()["summary.csv"]
    assert written(venv, home, scratch) == before
    shutil.rmtree(venv)  # most of a gigabyte
