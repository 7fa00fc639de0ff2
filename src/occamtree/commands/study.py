"""`occamtree study`: write a config for the user's file, and run it."""

import hashlib
import json
import re
from argparse import Namespace
from pathlib import Path

import yaml

from occamtree.commands.run import bundled_studies, launch, snakemake_options
from occamtree.commands.terminal import TABLE_OPTIONS, given, progress
from occamtree.data.prepare import prepare
from occamtree.errors import InputError
from occamtree.files import atomic_write, sha256
from occamtree.study.lock import lock


def run(args: Namespace) -> None:
    options = given(args, TABLE_OPTIONS)
    with progress("reading"):
        target = prepare(args.file, **options).table.schema.target
    task = "classification" if target.discrete else "regression"
    further = snakemake_options(args.snakemake)
    folder, path = further.directory.absolute(), Path(args.file).expanduser().absolute()
    path = path.relative_to(folder) if path.is_relative_to(folder) else path
    entry = {
        **options,
        "path": str(path),
        "target": target.name,
        "task": task,
        **given(args, "models"),
    }
    # Anything that asks another question gets another folder; more splits extend the same one.
    question = json.dumps([entry, args.seed or 0, _further_config(further)], sort_keys=True)
    stem = re.sub(r"[^A-Za-z0-9]+", "-", path.name.partition(".")[0]).strip("-")[:40] or "data"
    name = args.name or f"{stem}-{hashlib.sha256(question.encode()).hexdigest()[:8]}"
    dataset = f"my-{stem}"  # the catalogue's own names are taken
    config = {"study": name, "datasets": [dataset], **given(args, "seed splits")}
    file = folder / "results" / name / "config.yaml"
    _check_name(name)
    lock(folder)  # or another run could replace the config before Snakemake reads it
    _check_free(file, dataset, entry)
    file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(file) as output:
        yaml.safe_dump(config | {"catalogue": {dataset: entry}}, output, encoding="utf-8")
    launch([file], args.snakemake)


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
