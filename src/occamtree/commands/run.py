"""`occamtree run`: start Snakemake on the workflow that came with the package."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from occamtree.errors import unknown


def workflow_root() -> Path:
    """Inside the package when it was installed from a wheel, or else the checkout."""
    package = Path(__file__).parents[1]
    return package / "pipeline" if (package / "pipeline").is_dir() else package.parents[1]


def run(args: Namespace) -> None:
    studies = {path.stem: path for path in sorted(workflow_root().glob("config/studies/*.yaml"))}
    if args.study in (None, "paper"):
        launch(None, args.snakemake)
    elif args.study in studies or Path(args.study).is_file():
        launch(studies.get(args.study, Path(args.study)), args.snakemake)
    else:
        raise unknown("study", args.study, ["paper", *studies])


def launch(config: Path | None, options: list[str]) -> None:
    """Become Snakemake, so that signals and the exit code are its own."""
    root = workflow_root()
    command = [sys.executable, "-P", "-m", "snakemake"]  # -P: never import from the user's folder
    if not {"-n", "--dry-run", "--dryrun", "-q", "--quiet"} & set(options):
        command += ["--quiet", "rules", "host", "progress"]
    if config:
        command += ["--configfile", str(config.absolute())]
    command += ["--snakefile", str(root / "Snakefile")]
    command += ["--workflow-profile", str(root / "profiles/default"), *options]
    os.execv(sys.executable, command)
