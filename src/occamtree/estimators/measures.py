"""The complexity of any fitted model with `apply`, and choosing among trees by it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from occamtree.checks import Allowed
from occamtree.complexity.blocks import blocks_of
from occamtree.complexity.fit import Fit
from occamtree.complexity.k_complexity import size_of, text_of
from occamtree.complexity.measures import MEASURES, NO_ROWS, measure_named
from occamtree.complexity.table_code import Columns
from occamtree.data.encode import encode_column
from occamtree.data.features import encode_features
from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.estimators.base import TreeEstimator
from occamtree.estimators.conditional import conditional_bits, own_columns
from occamtree.estimators.inputs import training_data
from occamtree.models.from_sklearn import SklearnModel, leaves_of, tree_of
from occamtree.models.predictor import Predictor
from occamtree.plugins import is_plugin


def blocks(model: Any, X: Any) -> list[np.ndarray]:
    """The positions of the rows that reach each leaf, in the order of each block's first row."""
    return blocks_of(leaves_of(model, X))


def blocks_text(model: Any, X: Any, y: Any = None, encoding: str = "exact") -> bytes:
    """The blocks as text: a line for each row, with its label if `y` is given."""
    return text_of(_columns(model, X, y), leaves_of(model, X), encoding)


def k_complexity(
    model: Any, X: Any, y: Any = None, compressor: str = "compress", encoding: str = "exact"
) -> float:
    """Paul's K-complexity: the size in bytes of the model's blocks of `X`, compressed."""
    return size_of(_columns(model, X, y), leaves_of(model, X), compressor, encoding)


def select_tree(
    candidates: Sequence[Any],
    X: Any,
    y: Any,
    measure: str = "k_conditional",
    compressor: str = "compress",
    *,
    unlabelled: Any = None,
) -> Any:
    """The fitted candidate of least complexity; the first on a tie.

    Parameters
    ----------
    X, y : the rows that the candidates were trained on. Test labels would give the answer away.
    measure : "k_conditional", "mdl", "mml", "partition_code", "k_complexity", "nodes", "leaves"
        or "module:function"
    compressor : that of "k_complexity"
    unlabelled : new rows without labels. "k_conditional" chooses better with them.
    """
    if not is_plugin(measure):
        of_fits = [name for name, each in MEASURES.items() if each.function]
        Allowed(["k_complexity", *of_fits]).check("measure", measure)
    if not len(candidates):
        raise InputError("candidates is empty")
    if measure == "k_complexity":
        X, y = (X, y) if unlabelled is None else (unlabelled, None)
        return min(candidates, key=lambda model: k_complexity(model, X, y, compressor))
    chosen = measure_named(measure)
    if y is None and chosen.sees != NO_ROWS:
        raise InputError(f"measure={measure!r} needs the training labels as y")
    if measure == "k_conditional":
        return candidates[int(np.argmin(conditional_bits(candidates, X, y, unlabelled)))]
    classify = all(map(is_classifier, candidates))
    if not classify and "regression" not in chosen.tasks:
        raise InputError(f"measure={measure!r} needs classifiers")
    table = training_data(X, np.zeros(len(X)) if y is None else y, classify).table
    return min(candidates, key=lambda model: _fit_of(model, X, table, unlabelled).measure(chosen))


def _columns(model: Any, X: Any, y: Any) -> Columns:
    attributes, cells = encode_features(own_columns(model, X))
    columns = list(zip(attributes, cells.T, strict=True))
    if y is not None:
        if len(y := np.asarray(y).ravel()) != len(cells):
            raise InputError(f"X has {len(cells)} rows, but y has {len(y)}")
        labels = pd.Series(y, dtype="category" if hasattr(model, "classes_") else None)
        columns.append(encode_column("y", labels))
    return columns


def _fit_of(model: Any, X: Any, table: Table, unlabelled: Any) -> Fit:
    if isinstance(model, TreeEstimator):
        own = model._model
        schema = replace(own.schema, target=table.schema.target)
        return _with_rows(own, Table(schema, own.encode(X), table.y), unlabelled)
    name = type(model).__name__
    try:  # it was given these very columns, not one for each level
        rows = pd.DataFrame(own_columns(model, X)).astype(float)
    except (TypeError, ValueError):
        raise InputError(f"this measure needs numbers for a {name}; try k_conditional") from None
    attributes, cells = encode_features(rows)
    table = Table(schema := replace(table.schema, attributes=attributes), cells, table.y)
    if is_classifier(model):  # it may know other classes than these rows have
        levels = tuple(map(str, model.classes_))
        schema = replace(schema, target=replace(schema.target, kind="discrete", levels=levels))
    tree = tree_of(model, schema)
    foreign = SklearnModel(schema=schema, converted=tree, estimator=name, fitted=model)
    return _with_rows(foreign, table, unlabelled)


def _with_rows(model: Predictor, training: Table, unlabelled: Any) -> Fit:
    return Fit(model, training, None if unlabelled is None else model.encode(unlabelled))
