"""`occamtree evaluate`: score a learner on splits of a file, or a saved model on all of it.

A *trial* is one model with the rows that it is tested on. An *estimate* is the figures over one or
more trials, with the `method` in words. A learner gets an estimate from random splits, and if the
rows have a time, one from a split into earlier and later rows. With --time it gets only the latter.
"""

import json
from argparse import Namespace
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from occamtree.checks import Allowed
from occamtree.cli.data_options import COLUMN_OPTIONS
from occamtree.cli.fit import fit, fit_and_save, read_training_data
from occamtree.cli.new_rows import read_labelled
from occamtree.cli.options import passed_options
from occamtree.cli.scores import Estimate, estimate_text
from occamtree.cli.terminal import emit, progress, say
from occamtree.data.prepare import Prepared, Times
from occamtree.data.splitter import Splitter, unfolded
from occamtree.data.table import Attribute
from occamtree.errors import InputError
from occamtree.learners import PARAMETERS
from occamtree.learners.weights import type_of
from occamtree.models.file import load_model
from occamtree.models.metrics import Trial, scores
from occamtree.models.model import Model
from occamtree.trees.scoring import baseline_of
from occamtree.trees.sizes import ladder
from occamtree.trees.tree import MEAN

# What --sizes reports for each size, as far as the task has it.
_FIGURES_BY_SIZE = ("leaves", "error", "auc", "log_loss", "cost", "rmse")

# The options that mean nothing for a saved model. The type of weights also applies to test rows.
_LEARNING_OPTIONS = [
    "output",
    "learner",
    "folds",
    "time",
    "group",
    "task",
    *COLUMN_OPTIONS,
    *(name for name in PARAMETERS if name != "weight_type"),
]


class _Split(NamedTuple):
    """Masks of the rows to train on and to test on."""

    train: np.ndarray
    test: np.ndarray


class _Design(NamedTuple):
    """The splits behind one estimate."""

    method: str  # in words
    splits: list[_Split]


def run(args: Namespace) -> None:
    """Print the estimates, and with -o go on to fit and save a model of all the rows."""
    Allowed(type=int, minimum=1).check("--repeats", args.repeats)
    Allowed(type=int).check("--seed", args.seed)
    Allowed(type=float, maximum=1).check("--holdout", args.holdout)
    Allowed(choices=[None], type=int, minimum=2).check("--folds", args.folds)
    if args.model:
        _print_estimates([_evaluate_saved_model(args)], as_json=args.json)
        return
    data = read_training_data(args)
    _print_estimates(_evaluate_learner(args, data), as_json=args.json)
    if args.output:
        fit_and_save(args, data)


def _print_estimates(estimates: list[Estimate], as_json: bool) -> None:
    """Print one or two estimates. In JSON the second, from a split by time, is inside the first."""
    if not as_json:
        emit("\n".join(estimate_text(estimate) for estimate in estimates))
        return
    figures = dict(estimates[0])
    if len(estimates) > 1:
        figures["time_ordered"] = estimates[1]
    emit(json.dumps(figures, default=float) + "\n")


def _evaluate_learner(args: Namespace, data: Prepared) -> list[Estimate]:
    """Return the estimate from random splits, that from a split by time, or both in this order."""
    if args.time and (args.folds or args.repeats > 1):
        raise InputError("--time makes one split; leave out --folds and --repeats")
    if args.weight_type == "counts":
        data = _with_rows_repeated(data)
    splitter = Splitter(data.table, data.weights)
    n_copies = np.count_nonzero(splitter.is_copy)
    if n_copies:
        say(f"{n_copies:,} rows repeat more than chance explains, so splits keep copies together.")

    estimates = []
    if not args.time:
        design = _random_design(args, data, splitter)
        estimates.append(_estimate(args, data, design, units=splitter.units))
    if data.time is not None:
        design = _time_design(data.time, splitter, train_fraction=1 - args.holdout)
        estimates.append(_estimate(args, data, design, units=splitter.units))
    return estimates


def _with_rows_repeated(data: Prepared) -> Prepared:
    """Repeat each row as often as its weight counts it, so that a split can part the repeats."""
    repeated = unfolded(data.table, data.weights)
    if repeated is None:
        raise InputError("the counts add up to too many rows to split; try --weight-type relative")
    table, weights = repeated
    time = data.time
    if time is not None and len(table) > len(data.table):
        time = time._replace(cells=time.cells.repeat(data.weights.astype(int)))
    return data._replace(table=table, weights=weights, time=time)


def _random_design(args: Namespace, data: Prepared, splitter: Splitter) -> _Design:
    """Return the splits of the cross-validation or holdout, for all its repeats."""
    if args.folds:
        method = f"{args.folds}-fold cross-validation"
        numbers = range(args.repeats * args.folds)
        tests = [splitter.fold(args.seed, number, args.folds) for number in numbers]
    else:
        method = f"Holdout of {100 * args.holdout:g}%"
        numbers = range(args.repeats)
        tests = [splitter.holdout(args.seed, number, 1 - args.holdout) for number in numbers]

    method += f" on {len(data.table):,} rows"
    if args.repeats > 1:
        method += f", {args.repeats} times"
    if data.time is not None:  # to set it apart from the estimate that follows
        method += ", shuffled"
    return _Design(method, [_Split(train=~test, test=test) for test in tests])


def _time_design(time: Times, splitter: Splitter, train_fraction: float) -> _Design:
    """Return the one split that trains on earlier rows and tests on later ones."""
    earlier, later = splitter.by_time(time.cells, train_fraction)
    method = (
        f"In order of {time.name!r}: trained on {earlier.sum():,} earlier rows, "
        f"tested on {later.sum():,} later ones"
    )
    n_unused = len(time.cells) - earlier.sum() - later.sum()
    if n_unused:
        method += f" ({n_unused:,} have no time, or would put a group on both sides)"
    return _Design(method, [_Split(train=earlier, test=later)])


def _estimate(args: Namespace, data: Prepared, design: _Design, units: np.ndarray) -> Estimate:
    """Fit a model for each split, and score them all.

    Rows that share one of the `units` are not independent, which the standard error must know.
    """
    trials = []
    with progress("evaluating", steps=len(design.splits)) as bar:
        for train, test in design.splits:
            training_table = data.table.take(train)
            training_weights = data.weights[train]
            trial = Trial(
                model=fit(args, training_table, training_weights),
                table=replace(data.table.take(test), groups=units[test]),
                weights=data.weights[test],
                baseline=baseline_of(training_table, training_weights),
            )
            trials.append(trial)
            bar.update()
    figures = _figures(trials, counted=args.weight_type == "counts", with_sizes=args.sizes)
    return {"method": design.method, **figures}


def _evaluate_saved_model(args: Namespace) -> Estimate:
    """Score the saved model on all the labelled rows of the file."""
    misplaced = passed_options(args, _LEARNING_OPTIONS)
    if misplaced:
        raise InputError(f"--model scores a saved tree as it is; leave out {', '.join(misplaced)}")
    model = load_model(args.model)
    table, weights = read_labelled(args, model)
    baseline = _saved_baseline(model, table.schema.target)
    trial = Trial(model=model, table=table, weights=weights, baseline=baseline)
    counted = type_of(weights, args.weight_type) == "counts"
    figures = _figures([trial], counted=counted, with_sizes=args.sizes)
    return {"method": f"{args.model} on {len(table):,} rows", **figures}


def _saved_baseline(model: Model, target: Attribute) -> np.ndarray:
    """Return the class shares of a model's training rows, or their mean as an array of one.

    The `target` may end in classes that the model never saw, whose share is 0.
    """
    # Every training row passes the root of every tree, so any of the trees will do.
    root_values = model.trees[0].tree.values[0]
    if not target.discrete:
        return root_values[[MEAN]]
    n_new_classes = len(target.levels) - len(root_values)
    return np.pad(root_values / root_values.sum(), (0, n_new_classes))


def _figures(trials: list[Trial], counted: bool, with_sizes: bool) -> Estimate:
    """Score the trials. `counted` says that a weight is a number of rows."""
    if not with_sizes:
        return scores(trials, counted)
    by_size = _figures_by_size(trials, counted)
    return scores(trials, counted) | {"sizes": by_size}


def _figures_by_size(trials: list[Trial], counted: bool) -> list[Estimate]:
    """Score the trials with their models cut to a range of sizes, up to the largest of any."""
    largest = max(_largest_cut(trial.model) for trial in trials)
    by_size = []
    for max_leaves in ladder(largest):
        cut_trials = [trial._replace(model=trial.model.cut(max_leaves)) for trial in trials]
        figures = scores(cut_trials, counted)
        reported = {name: figures[name] for name in _FIGURES_BY_SIZE if name in figures}
        by_size.append({"max_leaves": max_leaves, **reported})
    return by_size


def _largest_cut(model: Model) -> int:
    """Return the `max_leaves` at which `cut` gives the largest model, of one tree or several."""
    if model.sizes is None:
        raise InputError("--sizes needs the Occam tree; leave out the options of other learners")
    return model.sizes.alternatives[-1].n_tests + 1
