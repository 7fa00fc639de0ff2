"""A study's config: the user's settings over the defaults, with checks that name the key."""

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.measures import TEST_ROWS, measure_named
from occamtree.errors import InputError, listed, unknown

Config = dict[str, Any]

_Validator = jsonschema.validators.extend(  # by the standard, 5.0 would pass for a whole number
    jsonschema.Draft202012Validator,
    type_checker=jsonschema.Draft202012Validator.TYPE_CHECKER.redefine(
        "integer", lambda _, value: type(value) is int
    ),
)


def complete_config(given: Mapping[str, Any], files: Sequence[Path], root: Path) -> Config:
    """`given` came from `files` and the command line. `root` is the workflow's folder."""
    defaults = _read(root / "config/datasets.yaml") | _read(root / "config/config.yaml")
    config = _merged(defaults, json.loads(json.dumps(given, default=str)))  # as plain types
    config["study"] = given.get("study", default_study(files, Path()))
    if isinstance(shares := config["train_fraction"], list):  # --config gives a list as texts
        config["train_fraction"] = [yaml.safe_load(x) if isinstance(x, str) else x for x in shares]
    _check_schema(config, _read(root / "workflow/schemas/config.schema.yaml"))
    compressor_named(config["compressor"])
    for name in config["measures"]:
        measure_named(name)
    if peeking := [name for name in config["selection"] if measure_named(name).sees == TEST_ROWS]:
        raise InputError(
            f"selection: {listed(peeking)} would see the test labels; "
            "use a measure that ends in _train or _unlabelled"
        )
    return config


def default_study(files: Sequence[Path], folder: Path) -> str:
    """The folder of a study whose config does not name one: each set of files gets its own."""
    if not files:
        return "paper"
    return folder_name(Path(files[-1]), [os.path.relpath(file, folder) for file in files])


def folder_name(file: Path, identity: object) -> str:
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    return f"{plain_stem(file)}-{digest[:8]}"


def plain_stem(file: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", file.name.partition(".")[0]).strip("-")[:40] or "data"


def check_outside(data: Path, results: Path) -> None:
    if data.resolve().is_relative_to(results.resolve()):
        raise InputError(
            f"{data} lies in {results}, which the study overwrites; move it, or rename the study"
        )


def _read(path: Path) -> Config:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def _merged(base: Any, given: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(given, dict)):
        return given
    return base | {key: _merged(base.get(key), value) for key, value in given.items()}


def _check_schema(config: Config, schema: Config) -> None:
    error = jsonschema.exceptions.best_match(_Validator(schema).iter_errors(config))
    if error is None:
        return
    place = "".join(f"{key}: " for key in error.absolute_path)
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        raise InputError(f"{place}{unknown('key', min(error.instance.keys() - known), known)}")
    raise InputError(f"{place}{error.schema.get('x-cure', '{}').format(error.message)}")
