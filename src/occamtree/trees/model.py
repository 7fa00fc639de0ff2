"""A fitted tree with all that it takes to use it, and its file."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from occamtree.data.table import Schema, Table
from occamtree.errors import InputError
from occamtree.files import PathLike, atomic_write
from occamtree.limits import check_limit
from occamtree.trees import options
from occamtree.trees.error import predictions
from occamtree.trees.graft import METHODS, graft
from occamtree.trees.learn import CART, learner_for
from occamtree.trees.storage import tree_from_dict, tree_to_dict
from occamtree.trees.tree import Tree

FORMAT, VERSION = "occamtree", 1
REMEMBERED = ("missing_values", "date_format")


@dataclass(frozen=True)
class Model:
    estimator: str  # the name of its class
    parameters: Mapping[str, Any]  # of that estimator
    schema: Schema
    tree: Tree
    classes: np.ndarray  # the labels as the user gave them; empty for regression
    named: bool = True  # columns are matched by name, not by position
    ccp_alpha: float = 0.0  # what CART pruned with
    reading: Mapping[str, Any] = field(default_factory=dict)  # how its training file was spelled

    def predict(self, X: np.ndarray) -> np.ndarray:
        predicted = predictions(self.tree, X, self.schema.target.discrete)
        return self.classes[predicted] if self.schema.target.discrete else predicted

    def save(self, path: PathLike) -> None:
        if not all(isinstance(label, str | int | float) for label in self.classes.tolist()):
            raise InputError("only labels that are text, numbers or booleans can be saved")
        stored = {
            "format": FORMAT,
            "version": VERSION,
            "estimator": self.estimator,
            "parameters": {name: _pairs(value) for name, value in self.parameters.items()},
            "schema": asdict(self.schema),
            "classes": {"dtype": self.classes.dtype.kind, "labels": self.classes.tolist()},
            "named": self.named,
            "ccp_alpha": self.ccp_alpha,
            "reading": self.reading,
            "tree": tree_to_dict(self.tree),
        }
        text = json.dumps(stored, allow_nan=False, separators=(",", ":"), default=_plain)
        with atomic_write(path) as file:
            file.write(text.encode() + b"\n")

    @classmethod
    def load(cls, path: PathLike) -> "Model":
        check_limit("bytes", Path(path).stat().st_size, path)
        try:
            return cls._from_dict(json.loads(Path(path).read_bytes()))
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
            raise InputError(f"{path} is not a model that can be read: {cause}") from None

    @classmethod
    def _from_dict(cls, stored: dict[str, Any]) -> "Model":
        options.one_of("format", stored["format"], [FORMAT])
        if stored["version"] != VERSION:
            raise ValueError(f"its format version is {stored['version']!r}; upgrade occamtree")
        estimator, schema = stored["estimator"], Schema.from_dict(stored["schema"])
        parameters = {
            name: dict(value) if isinstance(value, list) else value
            for name, value in dict(stored["parameters"]).items()
        }
        learner_for(estimator, parameters)
        if schema.target.discrete == (estimator == "CARTRegressor"):
            raise ValueError("the target does not fit the estimator")
        options.number("ccp_alpha", stored["ccp_alpha"], 0)
        classes = _labels(len(schema.target.levels), **stored["classes"])
        tree = tree_from_dict(stored["tree"], schema)
        named, alpha = bool(stored["named"]), stored["ccp_alpha"]
        return cls(
            estimator,
            parameters,
            schema,
            tree,
            classes,
            named,
            alpha,
            _reading(**stored["reading"]),
        )


def fit_model(
    estimator: str, parameters: Mapping[str, Any], table: Table, weights: np.ndarray
) -> Model:
    """Learn from rows of positive weight. The model's labels are the target's levels."""
    learner, threads = learner_for(estimator, parameters), thread_count(parameters.get("n_jobs"))
    options.one_of("graft", parameters.get("graft"), [None, *METHODS])
    if isinstance(learner, CART):
        tree, alpha = learner.learn_with_alpha(table, weights, threads)
    else:
        tree, alpha = learner.learn(table, weights, threads), 0.0
    if method := parameters.get("graft"):
        tree = graft(tree, table, weights, method)
    classes = np.array(table.schema.target.levels, object)
    return Model(estimator, parameters, table.schema, tree, classes, ccp_alpha=alpha)


def thread_count(n_jobs: Any) -> int:
    """As in scikit-learn: None is one, -1 is every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise InputError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}")
    return max(1, int(n_jobs if n_jobs > 0 else (os.cpu_count() or 1) + 1 + n_jobs))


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
