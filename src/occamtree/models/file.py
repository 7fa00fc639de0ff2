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
from occamtree.models.fit import model_of
from occamtree.models.migrations import VERSION, migrated
from occamtree.models.model import Model
from occamtree.models.tree_json import (
    by_node,
    sizes_from_dict,
    sizes_to_dict,
    tree_from_dict,
    tree_to_dict,
)

FORMAT = "occamtree"
REMEMBERED = ("missing_values", "date_format")  # of the options that read the training file


def save_model(model: Model, path: PathLike) -> None:
    labels = model.classes.tolist()
    if not all(isinstance(label, str | int | float) for label in labels):
        raise InputError("only labels that are text, numbers or booleans can be saved")
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "estimator": model.estimator,
        "parameters": _storable(model.parameters),
        "schema": asdict(model.schema),
        "classes": {"dtype": model.classes.dtype.kind, "labels": labels},
        "named": model.named,
        "ccp_alpha": model.ccp_alpha,
        "rows": model.rows,
        "reading": model.reading,
        "tree": tree_to_dict(model.tree),
        "sizes": model.sizes and sizes_to_dict(model.sizes),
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
    stored = migrated(stored)
    schema = Schema.from_dict(stored["schema"])
    learner = learner_for(stored["estimator"], dict(_restored(stored["parameters"])))
    if learner.task != schema.task:
        raise ValueError("the target does not fit the estimator")
    Allowed(type=float).check("ccp_alpha", stored["ccp_alpha"])
    tree = tree_from_dict(stored["tree"], schema)
    if (learner.family == "occam") != (stored["sizes"] is not None):
        raise ValueError("the sizes do not fit the estimator")
    return model_of(
        stored["estimator"],
        asdict(learner),
        schema,
        tree,
        labels=_labels(len(schema.target.levels), **stored["classes"]),
        named=bool(stored["named"]),
        ccp_alpha=stored["ccp_alpha"],
        rows=None if stored["rows"] is None else by_node(stored, "rows", tree),
        sizes=None if stored["sizes"] is None else sizes_from_dict(stored["sizes"], schema),
        reading=_reading(**stored["reading"]),
    )


def _reading(spellings: Any = None, **given: Any) -> dict[str, Any]:
    texts = [*given.get("missing_values", []), given.get("date_format", "")]
    known = given.keys() <= set(REMEMBERED) and isinstance(spellings or {}, dict)
    if not (known and all(isinstance(text, str) for text in texts)):
        raise ValueError("the options for reading files are malformed")
    return given | ({"spellings": spellings} if spellings else {})


def _storable(value: Any) -> Any:
    """A dict becomes pairs, since JSON would turn its keys into text."""
    if hasattr(value, "columns"):
        value = value.to_dict("index")
    if isinstance(value, Mapping):
        return {"pairs": [[key, _storable(each)] for key, each in value.items()]}
    return value


def _restored(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {tuple(k) if isinstance(k, list) else k: _restored(v) for k, v in value["pairs"]}


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.bool_ | np.number):
        return value.tolist()
    raise InputError(f"{value!r} cannot be saved: labels must be text, numbers or booleans")


def _labels(count: int, dtype: str, labels: list[Any]) -> np.ndarray:
    if not all(isinstance(label, str | int | float) for label in labels):
        raise ValueError("labels must be text, numbers or booleans")
    kinds = {"b": bool, "i": np.int64, "u": np.uint64, "f": float, "U": str, "O": object}
    classes: np.ndarray = np.array(labels, kinds[dtype])
    if classes.shape != (count,):
        raise ValueError("the labels do not match the classes")
    return classes
