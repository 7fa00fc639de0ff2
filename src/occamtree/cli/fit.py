"""`occamtree fit`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from occamtree.cli.arguments import DEFAULTS, PARAMETERS, TABLE_OPTIONS, families_with, option_of
from occamtree.cli.terminal import emit, given, progress, say
from occamtree.data.companions import companions
from occamtree.data.prepare import Prepared, describe, prepare
from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.export import export
from occamtree.learners import LEARNERS
from occamtree.learners.weights import type_of
from occamtree.models.file import REMEMBERED, save_model
from occamtree.models.fit import fit_model
from occamtree.models.model import Model


def run(args: Namespace) -> None:
    model = fit_and_save(args, training_data(args))
    if not args.output:
        emit(export(model, "text"))


def training_data(args: Namespace) -> Prepared:
    output, file = Path(args.output or ""), Path(args.file).expanduser()
    if output.is_file() and any(map(output.samefile, [file, *companions(file)])):
        raise InputError(f"-o {args.output} would overwrite the data")
    with progress("reading"):
        data = prepare(file, **given(args, [*TABLE_OPTIONS, "weight", "time"]))
    say(*describe(data.table.schema), *data.notes)
    if args.weight:  # settled on all the rows, since a split's may lack the weight of 1
        args.weight_type = type_of(data.weights, args.weight_type)
    return data


def fit_and_save(args: Namespace, data: Prepared) -> Model:
    table, reading = data.table, given(args, REMEMBERED)
    reading |= {"spellings": data.spellings} if data.spellings else {}
    with progress("fitting"):
        model = replace(fit(args, table, data.weights), reading=reading)
    if table.schema.target.discrete:  # numbered classes stay numbers, for use from Python
        model = replace(model, labels=data.frame.iloc[:, -1].cat.categories.to_numpy())
    nodes, leaves = model.get_n_nodes(), model.get_n_leaves()
    say(f"{model.estimator} on {len(table):,} rows: {nodes:,} nodes, {leaves:,} leaves")
    if args.output:
        save_model(model, args.output)
        say(f"Saved to {args.output}")
    return model


def fit(args: Namespace, table: Table, weights: np.ndarray) -> Model:
    estimator, parameters = _estimator(args, table.schema.task)
    if args.costs:
        parameters["costs"] = dict(_cost(text, table.schema.target.levels) for text in args.costs)
    return fit_model(estimator, parameters, table, weights)


def _cost(text: str, classes: tuple[str, ...]) -> tuple[Any, float]:
    mistake, _, cost = text.rpartition("=")
    try:
        is_pair = ":" in mistake and mistake not in classes
        return tuple(mistake.split(":", 1)) if is_pair else mistake, float(cost)
    except ValueError:
        raise InputError(f"--costs takes TRUE=COST or TRUE:PREDICTED=COST, not {text!r}") from None


def _estimator(args: Namespace, task: str) -> tuple[str, dict[str, Any]]:
    able = {each.family: each for each in LEARNERS.values() if each.task == task}
    learner, options = able.get(args.learner or next(iter(able))), given(args, PARAMETERS)
    known = learner.parameters() if learner else {}
    if "ccp_alpha" in known and options.pop("prune", None) is False:
        if "ccp_alpha" in options:
            raise InputError("--no-prune and --ccp-alpha contradict each other")
        options["ccp_alpha"] = 0.0
    stray = [name for name in options if name not in known]
    if learner and not stray:
        return learner.estimator_name, {k: v for k, v in DEFAULTS.items() if k in known} | options
    if learner and any(stray[0] in each.parameters() for each in able.values()):
        raise InputError(f"{option_of(stray[0])} needs --learner {families_with(stray[0])[0]}")
    raise InputError(
        f"the target is a quantity, but {option_of(stray[0]) if learner else args.learner} is for "
        "classes; leave it out, or pass --task classification"
    )
