"""A study's config: the user's settings over the defaults, with checks that name the key."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.measures import TEST_ROWS, measure_named
from occamtree.errors import InputError, listed, unknown

Config = dict[str, Any]

_LONGEST_STEM = 40  # characters of a file's name that go into a folder's
_DIGEST_LENGTH = 8

# By the standard, 5.0 would pass for a whole number.
_Validator = jsonschema.validators.extend(
    jsonschema.Draft202012Validator,
    type_checker=jsonschema.Draft202012Validator.TYPE_CHECKER.redefine(
        "integer", lambda _, value: type(value) is int
    ),
)


def complete_config(user_config: Mapping[str, Any], files: Sequence[Path], root: Path) -> Config:
    """Return the user's config over the defaults, checked.

    `user_config` came from `files` and the command line. `root` is the workflow's folder.
    """
    defaults = _read_yaml(root / "config/datasets.yaml") | _read_yaml(root / "config/config.yaml")
    in_plain_types = json.loads(json.dumps(user_config, default=str))
    config = _merged(defaults, in_plain_types)
    config["study"] = user_config.get("study", default_study(files, Path()))
    if isinstance(config["train_fraction"], list):  # --config gives a list's items as texts
        config["train_fraction"] = [_parsed(share) for share in config["train_fraction"]]

    _check_schema(config, _read_yaml(root / "workflow/schemas/config.schema.yaml"))
    compressor_named(config["compressor"])  # refuses an unknown one
    _check_measures(config)
    return config


def default_study(files: Sequence[Path], folder: Path) -> str:
    """Return the name of a study whose config gives none: each set of files gets its own."""
    if not files:
        return "paper"
    return folder_name(Path(files[-1]), [os.path.relpath(file, folder) for file in files])


def folder_name(file: Path, identity: object) -> str:
    """Return a name that recalls `file`, and that differs for each `identity`."""
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    return f"{plain_stem(file)}-{digest[:_DIGEST_LENGTH]}"


def plain_stem(file: Path) -> str:
    """Return the start of a file's name, in letters, digits and dashes alone."""
    stem = file.name.partition(".")[0]
    plain = re.sub(r"[^A-Za-z0-9]+", "-", stem).strip("-")
    return plain[:_LONGEST_STEM] or "data"


def check_outside(data: Path, results: Path) -> None:
    """Refuse a data file that lies among a study's results."""
    if data.resolve().is_relative_to(results.resolve()):
        raise InputError(
            f"{data} lies in {results}, which the study overwrites; move it, or rename the study"
        )


def only(settings: Config, keys: Collection[str]) -> Config:
    """Return the settings under `keys`, sorted so that the order in a file changes no params."""
    return {key: settings[key] for key in sorted(settings) if key in keys}


def without(settings: Config, keys: Collection[str]) -> Config:
    """Return the settings that are not under `keys`, sorted as by `only`."""
    return only(settings, settings.keys() - keys)


def _read_yaml(path: Path) -> Config:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def _parsed(value: Any) -> Any:
    return yaml.safe_load(value) if isinstance(value, str) else value


def _merged(default: Any, override: Any) -> Any:
    """Merge mappings key by key, at any depth. Any other value replaces the default whole."""
    if not (isinstance(default, dict) and isinstance(override, dict)):
        return override
    return default | {key: _merged(default.get(key), value) for key, value in override.items()}


def _check_schema(config: Config, schema: Config) -> None:
    """Report the most relevant violation of the schema, after the keys that lead to it."""
    error = jsonschema.exceptions.best_match(_Validator(schema).iter_errors(config))
    if error is None:
        return
    place = "".join(f"{key}: " for key in error.absolute_path)
    if error.validator == "additionalProperties":
        known_keys = error.schema["properties"]
        first_unknown = min(error.instance.keys() - known_keys)
        raise InputError(f"{place}{unknown('key', first_unknown, known_keys)}")
    template = error.schema.get("x-cure", "{}")  # our own keyword, to add advice to a message
    raise InputError(place + template.format(error.message))


def _check_measures(config: Config) -> None:
    """Refuse unknown measures, and any that would choose a tree by the labels that test it."""
    for name in config["measures"]:
        measure_named(name)
    peeking = [name for name in config["selection"] if measure_named(name).sees == TEST_ROWS]
    if peeking:
        raise InputError(
            f"selection: {listed(peeking)} would see the test labels; "
            "use a measure that ends in _train or _unlabelled"
        )
