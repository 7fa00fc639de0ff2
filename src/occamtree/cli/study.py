"""`occamtree study`: write a config for the user's file, and run it.

The config has one data set, whose *entry* in the catalogue holds the file's path and the options
that read it. It is kept with the results, in results/NAME/config.yaml.
"""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

import yaml

from occamtree.cli.data_options import TABLE_OPTIONS
from occamtree.cli.options import passed_options
from occamtree.cli.run import bundled_studies, launch, parse_snakemake_options
from occamtree.cli.terminal import progress
from occamtree.data.prepare import prepare
from occamtree.errors import InputError
from occamtree.files import atomic_write, sha256
from occamtree.study.config import check_outside, folder_name, plain_stem
from occamtree.study.safeguards import lock

_VALID_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")
_SPLITS_PER_JOB = 25  # few enough that the Occam tree's fits spread over the cores


def run(args: Namespace) -> int:
    """Write the study's config, run it, and return the exit code."""
    snakemake_options, _ = parse_snakemake_options(args.snakemake)
    folder = snakemake_options.directory.absolute()
    data_path = _path_from(folder, args.file)
    entry = _catalogue_entry(args, data_path)
    dataset = f"my-{plain_stem(data_path)}"  # the catalogue's own names are taken
    name = args.name or _default_name(entry, args.seed, snakemake_options)
    _check_name(name)

    config_file = folder / "results" / name / "config.yaml"
    check_outside(folder / data_path, config_file.parent)
    lock(folder)  # or another run could replace the config before Snakemake reads it
    _check_folder_is_free(config_file, dataset, entry)

    config = {
        "study": name,
        "datasets": [dataset],
        "catalogue": {dataset: entry},
        "splitter": "stratified",
        "models": ["c45", "c45x", "pruned", "occam"],
        "regression_models": ["regression-full", "regression", "regression-occam"],
        "chunk": _SPLITS_PER_JOB,
        **passed_options(args, ["seed", "splits"]),
    }
    config_file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(config_file) as output:
        yaml.safe_dump(config, output, encoding="utf-8")
    return launch([config_file], args.snakemake)


def _path_from(folder: Path, file: str) -> Path:
    """Return a file's path, relative to `folder` if it is inside, so that both can be moved."""
    path = Path(file).expanduser().absolute()
    if path.is_relative_to(folder):
        return path.relative_to(folder)
    return path


def _catalogue_entry(args: Namespace, data_path: Path) -> dict[str, Any]:
    """Return the file's entry. Reading it here settles the target and task, and fails early."""
    table_options = passed_options(args, TABLE_OPTIONS)
    with progress("reading"):
        schema = prepare(args.file, **table_options).table.schema
    return {
        **table_options,
        "path": str(data_path),
        "target": schema.target.name,
        "task": schema.task,
        **passed_options(args, ["models"]),
    }


def _default_name(entry: dict[str, Any], seed: int | None, snakemake_options: Namespace) -> str:
    """Name a study after its file, and a hash of all that would make it ask another question.

    The number of splits is no part of that, so that more splits extend the same study.
    """
    settings = [
        setting
        for setting in sorted(snakemake_options.config)
        if not setting.startswith(("splits=", "chunk="))
    ]
    config_hashes = [sha256(file) for file in snakemake_options.configfile]
    identity = [entry, 0 if seed is None else seed, settings + config_hashes]
    return folder_name(Path(entry["path"]), identity)


def _check_name(name: str) -> None:
    """Refuse a name that is unsafe for a folder, or that of another folder in results/."""
    reserved = ["paper", "downloads", *bundled_studies()]
    if not _VALID_NAME.fullmatch(name) or name in reserved:
        raise InputError(
            f"--name {name!r} is reserved, or has more than letters, digits, . _ and -"
        )


def _check_folder_is_free(config_file: Path, dataset: str, entry: dict[str, Any]) -> None:
    """Refuse a folder that holds any study but one of the same file and target."""
    folder = config_file.parent
    if config_file.exists():
        catalogue = yaml.safe_load(config_file.read_bytes())["catalogue"]
        earlier_entry = catalogue.get(dataset, {})
        is_free = all(earlier_entry.get(key) == entry[key] for key in ("path", "target"))
    else:
        is_free = not (folder / "logs").exists()  # as `occamtree run` would leave
    if not is_free:
        raise InputError(f"{folder} holds another study; choose another --name, or delete it")
