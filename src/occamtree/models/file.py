"""A model's file: JSON that is checked on loading and never names code."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.data.table import Schema
from occamtree.errors import InputError
from occamtree.files import PathLike, atomic_write
from occamtree.learners import learner_for
from occamtree.limits import check_limit
from occamtree.models.model import Model
from occamtree.models.tree_json import tree_from_dict, tree_to_dict

FORMAT, VERSION = "occamtree", 1
REMEMBERED = ("missing_values", "date_format")  # of the options that read the training file


def save_model(model: Model, path: PathLike) -> None:
    labels = model.classes.tolist()
    if not all(isinstance(label, str | int | float) for label in labels):
        raise InputError("only labels that are text, numbers or booleans can be saved")
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "estimator": model.estimator,
        "parameters": {name: _pairs(value) for name, value in model.parameters.items()},
        "schema": asdict(model.schema),
        "classes": {"dtype": model.classes.dtype.kind, "labels": labels},
        "named": model.named,
        "ccp_alpha": model.ccp_alpha,
        "reading": model.reading,
        "tree": tree_to_dict(model.tree),
    }
    text = json.dumps(stored, allow_nan=False, separators=(",", ":"), default=_plain)
    with atomic_write(path) as file:
        file.write(text.encode() + b"\n")


def load_model(path: PathLike) -> Model:
    check_limit("bytes", Path(path).stat().st_size, path)
    try:
        return _from_dict(json.loads(Path(path).read_bytes()))
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a model that can be read: {cause}") from None


def _from_dict(stored: dict[str, Any]) -> Model:
    Allowed([FORMAT]).check("format", stored["format"])
    if stored["version"] != VERSION:
        raise ValueError(f"its format version is {stored['version']!r}; upgrade occamtree")
    schema = Schema.from_dict(stored["schema"])
    parameters = {
        name: dict(value) if isinstance(value, list) else value
        for name, value in dict(stored["parameters"]).items()
    }
    learner = learner_for(stored["estimator"], parameters)
    if learner.task != schema.task:
        raise ValueError("the target does not fit the estimator")
    Allowed(type=float).check("ccp_alpha", stored["ccp_alpha"])
    return Model(
        schema=schema,
        tree=tree_from_dict(stored["tree"], schema),
        estimator=stored["estimator"],
        parameters=parameters,
        labels=_labels(len(schema.target.levels), **stored["classes"]),
        named=bool(stored["named"]),
        ccp_alpha=stored["ccp_alpha"],
        reading=_reading(**stored["reading"]),
    )


def _reading(**given: Any) -> dict[str, Any]:
    texts = [*given.get("missing_values", []), given.get("date_format", "")]
    if given.keys() - set(REMEMBERED) or not all(isinstance(text, str) for text in texts):
        raise ValueError("the options for reading files are malformed")
    return given


def _pairs(value: object) -> object:
    """JSON would turn the keys of class_weight into text."""
    return list(value.items()) if isinstance(value, Mapping) else value


def _plain(value: object) -> object:
    if isinstance(value, np.bool_ | np.number):
        return value.item()
    raise InputError(f"{value!r} cannot be saved: labels must be text, numbers or booleans")


def _labels(count: int, dtype: str, labels: list[Any]) -> np.ndarray:
    if not all(isinstance(label, str | int | float) for label in labels):
        raise ValueError("labels must be text, numbers or booleans")
    kinds = {"b": bool, "i": np.int64, "u": np.uint64, "f": float, "U": str, "O": object}
    classes: np.ndarray = np.array(labels, kinds[dtype])
    if classes.shape != (count,):
        raise ValueError("the labels do not match the classes")
    return classes
