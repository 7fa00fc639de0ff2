"""`occamtree study`: write a config for the user's file, and run it."""

import re
from argparse import Namespace
from pathlib import Path

import yaml

from occamtree.cli.arguments import TABLE_OPTIONS
from occamtree.cli.run import bundled_studies, launch, snakemake_options
from occamtree.cli.terminal import given, progress
from occamtree.data.prepare import prepare
from occamtree.errors import InputError
from occamtree.files import atomic_write, sha256
from occamtree.study.config import check_outside, folder_name, plain_stem
from occamtree.study.safeguards import lock


def run(args: Namespace) -> int:
    options = given(args, TABLE_OPTIONS)
    with progress("reading"):
        schema = prepare(args.file, **options).table.schema
    further, _ = snakemake_options(args.snakemake)
    folder, path = further.directory.absolute(), Path(args.file).expanduser().absolute()
    path = path.relative_to(folder) if path.is_relative_to(folder) else path
    entry = options | {"path": str(path), "target": schema.target.name, "task": schema.task}
    entry |= given(args, ["models"])
    # Anything that asks another question gets another folder; more splits extend the same one.
    name = args.name or folder_name(path, [entry, args.seed or 0, _further_config(further)])
    dataset = f"my-{plain_stem(path)}"  # the catalogue's own names are taken
    config = {
        "study": name,
        "datasets": [dataset],
        "splitter": "stratified",
        "models": ["c45", "c45x", "pruned", "occam"],
        "regression_models": ["regression-full", "regression", "regression-occam"],
        "chunk": 25,  # so that the Occam tree's fits spread over the cores
        **given(args, ["seed", "splits"]),
    }
    file = folder / "results" / name / "config.yaml"
    _check_name(name)
    check_outside(folder / path, file.parent)
    lock(folder)  # or another run could replace the config before Snakemake reads it
    _check_free(file, dataset, entry)
    file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(file) as output:
        yaml.safe_dump(config | {"catalogue": {dataset: entry}}, output, encoding="utf-8")
    return launch([file], args.snakemake)


def _check_name(name: str) -> None:
    reserved = ["paper", "downloads", *bundled_studies()]
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}", name) or name in reserved:
        raise InputError(
            f"--name {name!r} is reserved, or has more than letters, digits, . _ and -"
        )


def _check_free(file: Path, dataset: str, entry: dict) -> None:
    earlier = (
        yaml.safe_load(file.read_bytes())["catalogue"].get(dataset, {}) if file.exists() else {}
    )
    taken = file.exists() or (file.parent / "logs").exists()
    if taken and any(earlier.get(key) != entry[key] for key in ("path", "target")):
        raise InputError(f"{file.parent} holds another study; choose another --name, or delete it")


def _further_config(options: Namespace) -> list[str]:
    settings = [each for each in options.config if not each.startswith(("splits=", "chunk="))]
    return [*sorted(settings), *map(sha256, options.configfile)]
