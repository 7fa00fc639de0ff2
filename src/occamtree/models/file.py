"""A model's file: JSON that is checked on loading and never names code."""

import json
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
from occamtree.models.storage.arrays import Stored, require
from occamtree.models.storage.migrations import VERSION, migrated
from occamtree.models.storage.parameters_json import restored, storable
from occamtree.models.storage.scored_json import (
    sizes_from_dict,
    sizes_to_dict,
    trees_from_list,
    trees_to_list,
)

FORMAT = "occamtree"
REMEMBERED = ("missing_values", "date_format")  # of the options that read the training file

_LABEL_TYPES = {"b": bool, "i": np.int64, "u": np.uint64, "f": float, "U": str, "O": object}
_FROM_DAMAGE = ValueError, KeyError, TypeError, OverflowError, RecursionError


def save_model(model: Model, path: PathLike) -> None:
    """Write the file whole, or not at all."""
    labels = model.classes.tolist()
    if not _are_plain(labels):
        raise InputError("only labels that are text, numbers or booleans can be saved")
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "estimator": model.estimator,
        "parameters": storable(model.parameters),
        "schema": asdict(model.schema),
        "classes": {"dtype": model.classes.dtype.kind, "labels": labels},
        "named": model.named,
        "reading": model.reading,
        "findings": model.findings,
        "link": model.link,
        "trees": trees_to_list(model.trees),
        "sizes": None if model.sizes is None else sizes_to_dict(model.sizes),
    }
    text = json.dumps(stored, allow_nan=False, separators=(",", ":"), default=_from_numpy)
    with atomic_write(path) as file:
        file.write(text.encode() + b"\n")


def load_model(path: PathLike) -> Model:
    """Read a file of any format version. One that is damaged gives an `InputError`."""
    check_limit("bytes", Path(path).stat().st_size, path)
    try:
        return _from_dict(json.loads(Path(path).read_bytes()))
    except _FROM_DAMAGE as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a model that can be read: {cause}") from None


def _from_dict(stored: Stored) -> Model:
    """Rebuild a model from a file's content, checking that its parts fit one another."""
    Allowed([FORMAT]).check("format", stored["format"])
    stored = migrated(stored)
    schema = Schema.from_dict(stored["schema"])
    learner = learner_for(stored["estimator"], dict(restored(stored["parameters"])))
    require(learner.task == schema.task, "the target does not fit the estimator")
    require(learner.has_sizes == (stored["sizes"] is not None), "the sizes misfit the estimator")
    findings = dict(stored["findings"])
    for name, value in findings.items():
        Allowed(type=float, minimum=-np.inf).check(name, value)

    link = stored["link"]
    return Model(
        schema=schema,
        trees=trees_from_list(stored["trees"], schema, link),
        link=link,
        costs=learner.relative_costs(schema),
        sizes=sizes_from_dict(stored["sizes"], schema, link) if learner.has_sizes else None,
        estimator=stored["estimator"],
        labels=_labels(stored["classes"], n_classes=len(schema.target.levels)),
        named=bool(stored["named"]),
        parameters=learner.settings(),
        findings=findings,
        reading=_reading(**stored["reading"]),
    )


def _labels(stored: Stored, n_classes: int) -> np.ndarray:
    """The classes as the user gave them, in an array of the same type."""
    require(_are_plain(stored["labels"]), "labels must be text, numbers or booleans")
    labels: np.ndarray = np.array(stored["labels"], _LABEL_TYPES[stored["dtype"]])
    require(labels.shape == (n_classes,), "the labels do not match the classes")
    return labels


def _reading(spellings: Any = None, **options: Any) -> dict[str, Any]:
    """How the training file was read: the `REMEMBERED` options, and its columns' spellings."""
    malformed = "the options for reading files are malformed"
    require(options.keys() <= set(REMEMBERED), malformed)
    texts = [*options.get("missing_values", []), options.get("date_format", "")]
    require(all(isinstance(text, str) for text in texts), malformed)
    if spellings:
        require(isinstance(spellings, dict), malformed)
        options["spellings"] = spellings
    return options


def _are_plain(labels: list[Any]) -> bool:
    return all(isinstance(label, str | int | float) for label in labels)


def _from_numpy(value: object) -> object:
    """A NumPy value among the parameters, as one that JSON can write."""
    if isinstance(value, np.ndarray | np.bool_ | np.number):
        return value.tolist()
    raise InputError(f"{value!r} cannot be saved: labels must be text, numbers or booleans")
