"""`occamtree fit`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from occamtree.commands.terminal import TABLE_OPTIONS, emit, given, progress, say
from occamtree.data.prepare import Prepared, describe, prepare
from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.trees.export.text import as_text
from occamtree.trees.model import REMEMBERED, Model, fit_model
from occamtree.trees.tree import n_leaves

_C45_ONLY, _CART_ONLY = "graft min_cases confidence", "max_depth min_samples_leaf ccp_alpha"


def run(args: Namespace) -> None:
    model = fit_and_save(args, training_data(args))
    if not args.output:
        emit(as_text(model.tree, model.schema))


def training_data(args: Namespace) -> Prepared:
    if args.output and Path(args.output).exists() and Path(args.output).samefile(args.file):
        raise InputError(f"-o {args.output} would overwrite the data")
    with progress("reading"):
        data = prepare(args.file, **given(args, TABLE_OPTIONS))
    say(*describe(data.table.schema), *data.notes)
    return data


def fit_and_save(args: Namespace, data: Prepared) -> Model:
    table = data.table
    with progress("fitting"):
        model = replace(fit(args, table), reading=given(args, " ".join(REMEMBERED)))
    if table.schema.target.discrete:  # numbered classes stay numbers, for use from Python
        model = replace(model, classes=data.frame.iloc[:, -1].cat.categories.to_numpy())
    nodes, leaves = len(model.tree.nodes), n_leaves(model.tree)
    say(f"{model.estimator} on {len(table):,} rows: {nodes:,} nodes, {leaves:,} leaves")
    if args.output:
        model.save(args.output)
        say(f"Saved to {args.output}")
    return model


def fit(args: Namespace, table: Table) -> Model:
    return fit_model(*_estimator(args, table.schema.target.discrete), table, np.ones(len(table)))


def _estimator(args: Namespace, classify: bool) -> tuple[str, dict[str, Any]]:
    shared = given(args, "criterion threshold")
    if not classify and (args.learner == "c45" or args.criterion or given(args, _C45_ONLY)):
        raise InputError(
            "the target is a quantity, but --criterion and C4.5's options are for classes; "
            "leave them out, or pass --task classification"
        )
    cart = args.learner == "cart" or not classify
    if stray := given(args, _C45_ONLY if cart else _CART_ONLY):
        option = "--" + next(iter(stray)).replace("_", "-")
        raise InputError(f"{option} needs --learner {'c45' if cart else 'cart'}")
    if args.prune is False and args.ccp_alpha is not None:
        raise InputError("--no-prune and --ccp-alpha contradict each other")
    shared["n_jobs"] = args.n_jobs
    if not cart:
        return "C45Classifier", shared | given(args, f"{_C45_ONLY} prune")
    pruning = {"ccp_alpha": 0.0 if args.prune is False else "cv"}
    return "CARTClassifier" if classify else "CARTRegressor", shared | pruning | given(
        args, _CART_ONLY
    )
