"""`occamtree fit`: learn a model from a file. `evaluate` shares these steps."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from occamtree.cli.data_options import TABLE_OPTIONS
from occamtree.cli.learner_options import chosen_learner
from occamtree.cli.options import passed_options
from occamtree.cli.scores import size_table
from occamtree.cli.terminal import emit, fit_progress, progress, say
from occamtree.cli.warm_up import warm_up
from occamtree.data.companions import companions
from occamtree.data.prepare import Prepared, describe, prepare
from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.export import export
from occamtree.learners.weights import type_of
from occamtree.models.file import REMEMBERED, save_model
from occamtree.models.fit import fit_model
from occamtree.models.model import Model


def run(args: Namespace) -> None:
    """Fit a model, and print it unless it is saved."""
    data = read_training_data(args)
    model = fit_and_save(args, data)
    if not args.output:
        emit(export(model, "text"))


def read_training_data(args: Namespace) -> Prepared:
    """Read the file, and tell the user how it was understood.

    This also settles what the weights are. That needs all the rows, since counts are recognised
    by a weight of 1, which the training rows of a split may lack. Such counts go into the table,
    and not into `args.weight_type`: only the user's word lets a split part a row.
    """
    file = Path(args.file).expanduser()
    if args.output and _would_overwrite(Path(args.output), file):
        raise InputError(f"-o {args.output} would overwrite the data")
    with progress("reading"):
        data = prepare(file, **passed_options(args, [*TABLE_OPTIONS, "weight", "time"]))
    say(*describe(data.table.schema))
    say(*data.notes)
    if args.weight and not args.weight_type:
        if type_of(data.weights, stated=None) == "counts":
            return data._replace(table=replace(data.table, sizes=data.weights))
        args.weight_type = "relative"
    return data


def _would_overwrite(output: Path, data_file: Path) -> bool:
    """Tell whether `output` is the data file, or another file that is read with it."""
    if not output.is_file():
        return False
    inputs = [data_file, *companions(data_file)]
    return any(output.samefile(path) for path in inputs)


def fit_and_save(args: Namespace, data: Prepared) -> Model:
    """Fit a model on all the rows, tell the user its size, and save it if -o was passed."""
    with fit_progress():
        model = fit(args, data.table, data.weights)
    model = _with_file_details(model, args, data)

    size = f"{model.get_n_nodes():,} nodes, {model.get_n_leaves():,} leaves"
    say(f"{model.estimator} on {len(data.table):,} rows: {size}")
    if model.sizes is not None:
        say(*size_table(model))
        say("Pass --max-leaves for another size.")
    say(*_constraint_notes(model))
    if args.output:
        save_model(model, args.output)
        say(f"Saved to {args.output}")
    return model


def fit(args: Namespace, table: Table, weights: np.ndarray) -> Model:
    """Fit the learner that the options ask for."""
    learner, parameters = chosen_learner(args, table.schema)
    warm_up(table, binary=learner.is_binary, n_jobs=parameters.get("n_jobs"))
    return fit_model(learner.estimator_name, parameters, table, weights)


def _constraint_notes(model: Model) -> list[str]:
    """Say which way each monotone constraint works, since that depends on the classes' order."""
    target = model.schema.target
    subject = f"The probability of {target.levels[-1]!r}" if target.discrete else "The prediction"
    return [
        f"{subject} never {'falls' if direction > 0 else 'rises'} as {column!r} rises."
        for column, direction in (model.parameters.get("monotonic_cst") or {}).items()
    ]


def _with_file_details(model: Model, args: Namespace, data: Prepared) -> Model:
    """Return the model with what the table did not hold: how its file was read, and its labels.

    Later files are then read in the same way, and numbered classes are numbers in Python.
    """
    reading = passed_options(args, REMEMBERED)
    if data.spellings:
        reading["spellings"] = data.spellings
    model = replace(model, reading=reading)
    if model.schema.target.discrete:
        target_column = data.frame.iloc[:, -1]
        model = replace(model, labels=target_column.cat.categories.to_numpy())
    return model
