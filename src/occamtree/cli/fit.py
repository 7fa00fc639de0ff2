"""`occamtree fit`."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from occamtree.cli.arguments import DEFAULTS, TABLE_OPTIONS, families_with
from occamtree.cli.scores import size_table
from occamtree.cli.terminal import emit, given, progress, say
from occamtree.cli.warm_up import warm_up
from occamtree.data.companions import companions
from occamtree.data.prepare import Prepared, describe, prepare
from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.export import export
from occamtree.learners import LEARNERS, PARAMETERS, option_of
from occamtree.learners.base import Learner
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
    with progress("fitting", of_fit=True):
        model = replace(fit(args, table, data.weights), reading=reading)
    if table.schema.target.discrete:  # numbered classes stay numbers, for use from Python
        model = replace(model, labels=data.frame.iloc[:, -1].cat.categories.to_numpy())
    nodes, leaves = model.get_n_nodes(), model.get_n_leaves()
    say(f"{model.estimator} on {len(table):,} rows: {nodes:,} nodes, {leaves:,} leaves")
    if model.sizes:
        say(*size_table(model), "Pass --max-leaves for another size.")
    if args.output:
        save_model(model, args.output)
        say(f"Saved to {args.output}")
    return model


def fit(args: Namespace, table: Table, weights: np.ndarray) -> Model:
    estimator, parameters = _estimator(args, table.schema.task)
    if args.costs:
        parameters["costs"] = dict(_cost(text, table.schema.target.levels) for text in args.costs)
    warm_up(table, LEARNERS[estimator].is_binary, parameters["n_jobs"])
    return fit_model(estimator, parameters, table, weights)


def _cost(text: str, classes: tuple[str, ...]) -> tuple[Any, float]:
    mistake, _, cost = text.rpartition("=")
    try:
        is_pair = ":" in mistake and mistake not in classes
        return tuple(mistake.split(":", 1)) if is_pair else mistake, float(cost)
    except ValueError:
        raise InputError(f"--costs takes TRUE=COST or TRUE:PREDICTED=COST, not {text!r}") from None


def _estimator(args: Namespace, task: str) -> tuple[str, dict[str, Any]]:
    """The learner that was named, or else the first that has all the options."""
    able = [each for each in LEARNERS.values() if each.task == task]
    options = given(args, PARAMETERS)
    if options.get("prune") is False and "ccp_alpha" in options:
        raise InputError("--no-prune and --ccp-alpha contradict each other")
    for learner in able:
        if args.learner in (None, learner.family) and not _stray(learner, options):
            own = DEFAULTS | options | ({"ccp_alpha": 0.0} if "prune" in options else {})
            return learner.estimator_name, {k: own[k] for k in own if k in learner.parameters()}
    unfit = [name for name in options if all(_stray(each, [name]) for each in able)]
    named = [each for each in able if each.family == args.learner]
    if unfit or (args.learner and not named):
        raise InputError(
            f"the target is a quantity, but {option_of(unfit[0]) if unfit else args.learner} is "
            "for classes; leave it out, or pass --task classification"
        )
    if named:
        name = _stray(named[0], options)[0]
        raise InputError(f"{option_of(name)} needs --learner {families_with(name)[0]}")
    owned = (f"{option_of(name)} ({', '.join(families_with(name))})" for name in options)
    raise InputError(f"no learner has all of {', '.join(owned)}")


def _stray(learner: type[Learner], options: Iterable[str]) -> list[str]:
    """The options that it lacks. To CART, --no-prune means an alpha of 0."""
    known = learner.parameters().keys() | ({"prune"} if learner.family == "cart" else set())
    return [name for name in options if name not in known]
