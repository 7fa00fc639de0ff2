"""`occamtree run`: start Snakemake on the workflow that came with the package."""

import logging
import re
import sys
from argparse import ArgumentParser, Namespace
from importlib import util
from pathlib import Path

import yaml

from occamtree.cli.terminal import emit, say
from occamtree.errors import InputError, unknown
from occamtree.study.config import default_study
from occamtree.study.scripts import workflow_root


def bundled_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(workflow_root().glob("config/studies/*.yaml"))}


def run(args: Namespace) -> int:
    studies = bundled_studies()
    if args.study in (None, "paper"):
        return launch([], args.snakemake)
    if args.study in studies or Path(args.study).is_file():
        return launch([studies.get(args.study, Path(args.study))], args.snakemake)
    raise unknown("study", args.study, ["paper", *studies])


def snakemake_options(options: list[str]) -> tuple[Namespace, list[str]]:
    """Those of Snakemake's options that say what is computed and where, and the others."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-d", "--directory", type=Path, default=Path())
    parser.add_argument("-C", "--config", nargs="*", default=[])
    parser.add_argument("--configfile", "--configfiles", type=Path, nargs="+", default=[])
    parser.add_argument("-c", "--cores", "-j", "--jobs", nargs="?")
    parser.add_argument("--workflow-profile", default="default")
    return parser.parse_known_args(options)


def launch(configs: list[Path], options: list[str]) -> int:
    if util.find_spec("snakemake") is None:
        raise InputError("the pipeline needs Snakemake; with a C compiler, pip install snakemake")
    from snakemake import cli
    from snakemake.logging import logger

    root, (known, others) = workflow_root(), snakemake_options(options)
    files = [path.absolute() for path in [*configs, *known.configfile]]
    profile = known.workflow_profile
    if (root / "profiles" / profile).is_dir() and not any(Path(profile).glob("*.yaml")):
        profile = root / "profiles" / profile  # Snakemake would stop at any folder of that name
    # Of two --configfile options Snakemake heeds the last, so ours follow the user's.
    ours = ["--snakefile", root / "Snakefile", "--workflow-profile", profile]
    ours += ["--configfile", *files] * bool(files)
    end, folder = [*options, "--"].index("--"), known.directory.absolute()  # only targets follow --
    ordinary = not others and known.workflow_profile == "default"
    if ordinary:
        logger.addFilter(brief := _Brief())
    logging.raiseExceptions = False  # or a full disk prints a traceback for each line of a log
    try:
        cli.main([*options[:end], *map(str, ours), *options[end:]])
    except SystemExit as outcome:
        if isinstance(outcome.code, str):
            raise InputError(outcome.code.removeprefix("occamtree: ")) from None
        if outcome.code:
            return 1
    if ordinary and not brief.ran:
        say("Nothing to be done.")
        emit(f"\n{_answer(folder, files, known.config).read_text('utf-8')}\n")
    return 0


class _Brief(logging.Filter):
    """Lets only warnings and errors through, and counts the steps on a terminal."""

    ran = False

    def filter(self, record: logging.LogRecord) -> bool:
        if done := getattr(record, "done", 0):
            self.ran, total = True, vars(record)["total"]
            if sys.stderr.isatty():
                print(f"{done} of {total} steps" * (done < total), end="\033[K\r", file=sys.stderr)
        if ours := re.search(r"^occamtree: .*?(?=\n  File |\Z)", str(record.msg), re.M | re.S):
            record.msg = ours[0]  # a stage's message to the user, without its traceback
        return record.levelno > logging.INFO


def _answer(folder: Path, files: list[Path], settings: list[str]) -> Path:
    names = [yaml.safe_load(file.read_bytes()).get("study") for file in files]
    names += [each.removeprefix("study=") for each in settings if each.startswith("study=")]
    study = [default_study(files, folder), *filter(None, names)][-1]
    return folder / "results" / study / "answer.txt"
