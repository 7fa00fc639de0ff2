"""`occamtree fit`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from occamtree.cli.arguments import DEFAULTS, PARAMETERS, TABLE_OPTIONS, families_with, option_of
from occamtree.cli.terminal import emit, given, progress, say
from occamtree.data.prepare import Prepared, describe, prepare
from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.export import export
from occamtree.learners import LEARNERS
from occamtree.models.file import REMEMBERED, save_model
from occamtree.models.fit import fit_model
from occamtree.models.model import Model


def run(args: Namespace) -> None:
    model = fit_and_save(args, training_data(args))
    if not args.output:
        emit(export(model, "text"))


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
        model = replace(fit(args, table), reading=given(args, REMEMBERED))
    if table.schema.target.discrete:  # numbered classes stay numbers, for use from Python
        model = replace(model, labels=data.frame.iloc[:, -1].cat.categories.to_numpy())
    nodes, leaves = model.get_n_nodes(), model.get_n_leaves()
    say(f"{model.estimator} on {len(table):,} rows: {nodes:,} nodes, {leaves:,} leaves")
    if args.output:
        save_model(model, args.output)
        say(f"Saved to {args.output}")
    return model


def fit(args: Namespace, table: Table) -> Model:
    return fit_model(*_estimator(args, table.schema.task), table)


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
