"""`occamtree run`: start Snakemake on the workflow that came with the package.

Snakemake runs in this process. In an *ordinary* run the user says only what to compute, where and
on how many cores; Snakemake's log is then hidden, so that the study's answer stands out. Any
other option of Snakemake's, such as a dry run, brings the log back.
"""

import logging
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import util
from pathlib import Path

import yaml

from occamtree.cli.terminal import emit, say
from occamtree.errors import InputError, unknown
from occamtree.study.config import default_study
from occamtree.study.scripts import workflow_root

# A stage's message to the user, up to the traceback that Snakemake adds.
_STAGE_MESSAGE = re.compile(r"^occamtree: .*?(?=\n  File |\Z)", re.MULTILINE | re.DOTALL)
_ERASE_REST_AND_RETURN = "\033[K\r"  # so that the next text overwrites this line of the terminal


def run(args: Namespace) -> int:
    """Run the paper's study, or the one that --study names, and return the exit code."""
    if args.study in (None, "paper"):
        return launch([], args.snakemake)
    studies = bundled_studies()
    if args.study in studies:
        return launch([studies[args.study]], args.snakemake)
    if Path(args.study).is_file():
        return launch([Path(args.study)], args.snakemake)
    raise unknown("study", args.study, ["paper", *studies])


def bundled_studies() -> dict[str, Path]:
    """Return the config file of each study that came with the package, by name."""
    files = sorted(workflow_root().glob("config/studies/*.yaml"))
    return {file.stem: file for file in files}


def parse_snakemake_options(options: list[str]) -> tuple[Namespace, list[str]]:
    """Parse those of Snakemake's options that say what is computed and where; return the rest."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-d", "--directory", type=Path, default=Path())
    parser.add_argument("-C", "--config", nargs="*", default=[])
    parser.add_argument("--configfile", "--configfiles", type=Path, nargs="+", default=[])
    parser.add_argument("-c", "--cores", "-j", "--jobs", nargs="?")
    parser.add_argument("--workflow-profile", default="default")
    return parser.parse_known_args(options)


def launch(configs: list[Path], options: list[str]) -> int:
    """Run the workflow with config files and the user's Snakemake options; return the exit code."""
    if util.find_spec("snakemake") is None:
        raise InputError("the pipeline needs Snakemake; with a C compiler, pip install snakemake")
    parsed, other_options = parse_snakemake_options(options)
    # Made absolute first, since Snakemake may change the working folder.
    folder = parsed.directory.absolute()
    config_files = [path.absolute() for path in [*configs, *parsed.configfile]]
    arguments = _snakemake_arguments(options, config_files, profile=parsed.workflow_profile)

    is_ordinary = not other_options and parsed.workflow_profile == "default"
    if not is_ordinary:
        return _call_snakemake(arguments)

    with _brief_log() as log:
        exit_code = _call_snakemake(arguments)
    # If any job ran, the workflow has printed the answer itself.
    if exit_code == 0 and not log.any_job_ran:
        say("Nothing to be done.")
        study = _study_name(folder, config_files, settings=parsed.config)
        answer = (folder / "results" / study / "answer.txt").read_text("utf-8")
        emit(f"\n{answer}\n")
    return exit_code


def _snakemake_arguments(options: list[str], config_files: list[Path], profile: str) -> list[str]:
    """Return the user's options, with those that name our workflow, its profile and its config."""
    snakefile = workflow_root() / "Snakefile"
    added = ["--snakefile", str(snakefile), "--workflow-profile", _located_profile(profile)]
    if config_files:
        added.append("--configfile")
        added.extend(str(file) for file in config_files)
    # Of two --configfile options Snakemake heeds the last, so ours follow the user's. They must
    # still come before any "--", after which there are only targets.
    end = options.index("--") if "--" in options else len(options)
    return options[:end] + added + options[end:]


def _located_profile(name: str) -> str:
    """Return the path of the bundled profile of this name, unless the user has one; else the name.

    Left to search for it, Snakemake would stop at any folder of that name, profile or not.
    """
    bundled = workflow_root() / "profiles" / name
    if bundled.is_dir() and not any(Path(name).glob("*.yaml")):
        return str(bundled)
    return name


def _call_snakemake(arguments: list[str]) -> int:
    """Call Snakemake's command line. Return 0 or 1, or raise the message that it exits with."""
    from snakemake import cli

    reported_log_errors = logging.raiseExceptions
    logging.raiseExceptions = False  # or a full disk prints a traceback for each line of a log
    try:
        cli.main(arguments)
    except SystemExit as outcome:
        if isinstance(outcome.code, str):
            raise InputError(outcome.code.removeprefix("occamtree: ")) from None
        if outcome.code:
            return 1
    finally:
        logging.raiseExceptions = reported_log_errors
    return 0


class _BriefLog(logging.Filter):
    """Lets only warnings and errors through, and counts the steps on a terminal."""

    any_job_ran = False

    def filter(self, record: logging.LogRecord) -> bool:
        fields = vars(record)  # Snakemake adds `done` and `total` to a record of progress
        if fields.get("done"):
            self.any_job_ran = True
            _show_steps(fields["done"], fields["total"])
        stage_message = _STAGE_MESSAGE.search(str(record.msg))
        if stage_message:
            record.msg = stage_message.group()
        return record.levelno > logging.INFO


@contextmanager
def _brief_log() -> Iterator[_BriefLog]:
    """Filter Snakemake's log for the length of the block."""
    from snakemake.logging import logger

    log_filter = _BriefLog()
    logger.addFilter(log_filter)
    try:
        yield log_filter
    finally:
        logger.removeFilter(log_filter)


def _show_steps(done: int, total: int) -> None:
    """On a terminal, keep a count of the steps on one line, and erase it after the last."""
    if sys.stderr.isatty():
        text = f"{done} of {total} steps" if done < total else ""
        print(text, end=_ERASE_REST_AND_RETURN, file=sys.stderr)


def _study_name(folder: Path, config_files: list[Path], settings: list[str]) -> str:
    """Return the study's name as Snakemake settles it: later files win, and --config over all."""
    name = default_study(config_files, folder)
    for file in config_files:
        config = yaml.safe_load(file.read_bytes())
        if config.get("study"):
            name = config["study"]
    for setting in settings:
        key, _, value = setting.partition("=")
        if key == "study" and value:
            name = value
    return name
