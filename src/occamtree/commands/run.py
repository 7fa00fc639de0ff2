"""`occamtree run`: start Snakemake on the workflow that came with the package."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from occamtree.errors import unknown

# With these, Snakemake's account of each job is wanted: on a cluster it says which one failed.
_UNQUIETED = {
    *("-n", "--dry-run", "--dryrun", "-q", "--quiet"),
    *("-e", "--executor", "--profile", "--workflow-profile"),
}


def workflow_root() -> Path:
    """Inside the package when it was installed from a wheel, or else the checkout."""
    package = Path(__file__).parents[1]
    return package / "pipeline" if (package / "pipeline").is_dir() else package.parents[1]


def bundled_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(workflow_root().glob("config/studies/*.yaml"))}


def run(args: Namespace) -> None:
    studies = bundled_studies()
    if args.study in (None, "paper"):
        launch([], args.snakemake)
    elif args.study in studies or Path(args.study).is_file():
        launch([studies.get(args.study, Path(args.study))], args.snakemake)
    else:
        raise unknown("study", args.study, ["paper", *studies])


def snakemake_options(options: list[str]) -> Namespace:
    """Those of Snakemake's options that decide what is computed, and where."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-d", "--directory", type=Path, default=Path())
    parser.add_argument("-C", "--config", nargs="*", default=[])
    parser.add_argument("--configfile", "--configfiles", type=Path, nargs="+", default=[])
    return parser.parse_known_args(options)[0]


def launch(configs: list[Path], options: list[str]) -> None:
    """Become Snakemake, so that signals and the exit code are its own."""
    root = workflow_root()
    command = [sys.executable, "-P", "-m", "snakemake"]  # -P: never import from the user's folder
    if not _UNQUIETED & {option.partition("=")[0] for option in options}:
        command += ["--quiet", "rules", "host", "progress"]
    command += ["--snakefile", str(root / "Snakefile")]
    command += ["--workflow-profile", str(root / "profiles/default")]
    # Snakemake heeds only the last --configfile, so that one lists them all.
    if configs := [*configs, *snakemake_options(options).configfile]:
        end = [*options, "--"].index("--")  # only targets may follow
        files = [str(path.absolute()) for path in configs]
        options = [*options[:end], "--configfile", *files, *options[end:]]
    os.execv(sys.executable, [*command, *options])
