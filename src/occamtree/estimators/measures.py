"""The complexity of any fitted model with `apply`, and choosing among trees by it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from occamtree.checks import Allowed
from occamtree.complexity.blocks import blocks_of
from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.encodings import encoding_named
from occamtree.complexity.fit import Fit
from occamtree.complexity.measures import MEASURES, NO_ROWS, measure_named
from occamtree.data.encode import encode_column
from occamtree.data.features import as_matrix_or_frame, by_name, encode_features, has_names
from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.estimators.base import TreeEstimator
from occamtree.estimators.inputs import training_data
from occamtree.models.from_sklearn import SklearnModel, leaves_of, tree_of
from occamtree.plugins import is_plugin


def blocks(model: Any, X: Any) -> list[np.ndarray]:
    """The positions of the rows that reach each leaf, in the order of each block's first row."""
    return blocks_of(leaves_of(model, X))


def blocks_text(model: Any, X: Any, y: Any = None, encoding: str = "exact") -> bytes:
    """The blocks as text: a line for each row, with its label if `y` is given."""
    rows = as_matrix_or_frame(X)
    if has_names(rows) and hasattr(model, "feature_names_in_"):
        rows = by_name(rows, list(model.feature_names_in_))
    attributes, cells = encode_features(rows)
    columns = list(zip(attributes, cells.T, strict=True))
    if y is not None:
        if len(y := np.asarray(y).ravel()) != len(cells):
            raise InputError(f"X has {len(cells)} rows, but y has {len(y)}")
        labels = pd.Series(y, dtype="category" if hasattr(model, "classes_") else None)
        columns.append(encode_column("y", labels))
    return encoding_named(encoding)(columns).text(blocks(model, X))


def k_complexity(
    model: Any, X: Any, y: Any = None, compressor: str = "compress", encoding: str = "exact"
) -> float:
    """Paul's K-complexity: the size in bytes of the model's blocks of `X`, compressed."""
    return compressor_named(compressor).k_complexity(blocks_text(model, X, y, encoding))


def select_tree(
    candidates: Sequence[Any],
    X: Any,
    y: Any,
    measure: str = "mdl",
    compressor: str = "compress",
) -> Any:
    """The fitted candidate of least complexity; the first on a tie.

    Pass the rows that the candidates were trained on. Blocks contain the class, so a choice made
    with test labels would see the answer. Only "k_complexity" may also take new rows, with y=None.

    measure : "mdl", "mml", "partition_code", "k_complexity", "nodes", "leaves" or "module:function"
    """
    if not is_plugin(measure):
        of_fits = [name for name, each in MEASURES.items() if each.function]
        Allowed(["k_complexity", *of_fits]).check("measure", measure)
    if not len(candidates):
        raise InputError("candidates is empty")
    if measure == "k_complexity":
        return min(candidates, key=lambda model: k_complexity(model, X, y, compressor))
    chosen, classify = measure_named(measure), all(map(is_classifier, candidates))
    if not classify and "regression" not in chosen.tasks:
        raise InputError(f"measure={measure!r} needs classifiers")
    if y is None and chosen.sees != NO_ROWS:
        raise InputError(f"measure={measure!r} needs the training labels as y")
    table = training_data(X, np.zeros(len(X)) if y is None else y, classify).table
    return min(candidates, key=lambda model: _fit_of(model, X, table).measure(chosen))


def _fit_of(model: Any, X: Any, table: Table) -> Fit:
    if isinstance(model, TreeEstimator):
        own = model._model
        schema = replace(own.schema, target=table.schema.target)
        return Fit(own, Table(schema, own.encode(X), table.y))
    schema, name = table.schema, type(model).__name__
    if is_classifier(model):  # it may know other classes than these rows have
        levels = tuple(map(str, model.classes_))
        schema = replace(schema, target=replace(schema.target, kind="discrete", levels=levels))
    tree = tree_of(model, schema)
    return Fit(SklearnModel(schema=schema, tree=tree, estimator=name, fitted=model), table)
