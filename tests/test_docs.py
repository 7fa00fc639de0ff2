"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.loans import loans

from docs.results import findings

ROOT = Path(__file__).parents[1]
PAGES = [
    *sorted(ROOT.glob("*.md")),
    *sorted(ROOT.glob("docs/*.md")),
    ROOT / "config/README.md",
    ROOT / "resources/README.md",
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    """Whole studies are only planned here; they have tests of their own."""
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        line = line.partition(" #")[0]
        if line.startswith(("occamtree run", "snakemake")) and "slurm" not in line:
            yield f"{line} --dry-run"
        elif line.startswith("occamtree") and "slurm" not in line:
            yield line


def named(page):
    return str(page.relative_to(ROOT))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python") or list(commands(p))], ids=named
)
def test_examples_run(page, tmp_path):
    for name in "config", "profiles", "resources", "workflow":
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    loans().to_csv(tmp_path / "loans.csv", index=False)
    loans(20).drop(columns="repaid").to_csv(tmp_path / "new.csv", index=False)
    (tmp_path / "example.py").write_text("".join(blocks(page, "python")))
    shutil.copy(tmp_path / "example.py", tmp_path / "mylab.py")
    lines = ["python example.py", *commands(page)]
    for number, config in enumerate(
        each for each in blocks(page, "yaml") if each.startswith("study:")
    ):
        (tmp_path / f"{number}.yaml").write_text(config)
        lines.append(f"occamtree run --study {number}.yaml --config splits=2")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    for line in lines:
        done = subprocess.run(
            line, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{line}\n{done.stderr}"


def test_the_findings_are_those_of_the_kept_tables():
    for page, text in findings.pages().items():
        assert page.read_text("utf-8") == text, "run docs/results/findings.py"


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]
