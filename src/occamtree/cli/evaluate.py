"""`occamtree evaluate`."""

import json
from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.cli.arguments import COLUMN_OPTIONS
from occamtree.cli.fit import fit, fit_and_save, training_data
from occamtree.cli.new_rows import read_labelled
from occamtree.cli.scores import described
from occamtree.cli.terminal import emit, given, progress, say
from occamtree.data.prepare import Prepared
from occamtree.data.splitter import Splitter, unfolded
from occamtree.errors import InputError
from occamtree.learners import PARAMETERS
from occamtree.learners.weights import type_of
from occamtree.models.file import load_model
from occamtree.models.metrics import Trial, scores
from occamtree.models.scoring import baseline_of
from occamtree.trees.sizes import ladder

Estimate = dict[str, Any]


def run(args: Namespace) -> None:
    Allowed(type=int, minimum=1).check("--repeats", args.repeats)
    Allowed(type=int).check("--seed", args.seed)
    Allowed(type=float, maximum=1).check("--holdout", args.holdout)
    Allowed([None], int, 2).check("--folds", args.folds)
    data = None if args.model else training_data(args)
    first, *others = _of_learner(args, data) if data else [_of_saved_model(args)]
    if args.json:
        found = first | ({"time_ordered": others[0]} if others else {})
        emit(json.dumps(found, default=float) + "\n")
    else:
        emit("\n".join(map(described, [first, *others])))
    if data and args.output:
        fit_and_save(args, data)


def _of_learner(args: Namespace, data: Prepared) -> list[Estimate]:
    """On random splits unless --time is given, and then on later rows if the rows are dated."""
    if args.time and (args.folds or args.repeats > 1):
        raise InputError("--time makes one split; leave out --folds and --repeats")
    if args.weight_type == "counts":
        data = _unfolded(data)
    splitter, estimates = Splitter(data.table, data.weights), []
    if copies := np.count_nonzero(splitter.is_copy):
        say(f"{copies:,} rows repeat more than chance explains, so splits keep copies together.")
    if not args.time:
        numbers = range(args.repeats * (args.folds or 1))
        if args.folds:
            tests = [splitter.fold(args.seed, each, args.folds) for each in numbers]
            how = f"{args.folds}-fold cross-validation"
        else:
            tests = [splitter.holdout(args.seed, each, 1 - args.holdout) for each in numbers]
            how = f"Holdout of {100 * args.holdout:g}%"
        how += f" on {len(data.table):,} rows" + f", {args.repeats} times" * (args.repeats > 1)
        how += ", shuffled" * bool(data.time)
        estimates.append(_estimate(args, data, splitter, [(~test, test) for test in tests], how))
    if data.time:
        earlier, later = splitter.by_time(data.time.cells, 1 - args.holdout)
        how = (
            f"In order of {data.time.name!r}: trained on {earlier.sum():,} earlier rows, "
            f"tested on {later.sum():,} later ones"
        )
        if unused := len(data.table) - earlier.sum() - later.sum():
            how += f" ({unused:,} have no time, or would put a group on both sides)"
        estimates.append(_estimate(args, data, splitter, [(earlier, later)], how))
    return estimates


def _unfolded(data: Prepared) -> Prepared:
    if (rows := unfolded(data.table, data.weights)) is None:
        raise InputError("the counts add up to too many rows to split; try --weight-type relative")
    if data.time and len(rows[0]) > len(data.table):
        cells = data.time.cells.repeat(data.weights.astype(int))
        data = data._replace(time=data.time._replace(cells=cells))
    return data._replace(table=rows[0], weights=rows[1])


def _estimate(
    args: Namespace, data: Prepared, splitter: Splitter, splits: list[tuple], how: str
) -> Estimate:
    trials, weights = [], data.weights
    with progress("evaluating", len(splits)) as bar:
        for train, test in splits:
            training = data.table.take(train)
            model = fit(args, training, weights[train])
            baseline = baseline_of(training, weights[train])
            tested = replace(data.table.take(test), groups=splitter.units[test])
            trials.append(Trial(model, tested, weights[test], baseline))
            bar.update()
    return {"method": how, **_scores(args, trials, args.weight_type == "counts")}


def _scores(args: Namespace, trials: list[Trial], counted: bool) -> Estimate:
    """With --sizes, also of each size that the trees can be cut to."""
    if not args.sizes:
        return scores(trials, counted)
    if not all(each.model.sizes for each in trials):
        raise InputError("--sizes needs the Occam tree; leave out the options of other learners")
    largest = max(int(each.model.sizes.table["leaves"][-1]) for each in trials if each.model.sizes)
    by_size = []
    for size in ladder(largest):
        found = scores([each._replace(model=each.model.cut(size)) for each in trials], counted)
        keys = [
            key for key in ("leaves", "error", "auc", "log_loss", "cost", "rmse") if key in found
        ]
        by_size.append({"max_leaves": size} | {key: found[key] for key in keys})
    return scores(trials, counted) | {"sizes": by_size}


def _of_saved_model(args: Namespace) -> Estimate:
    others = [
        "output",
        "learner",
        "folds",
        "time",
        "group",
        "task",
        *COLUMN_OPTIONS,
        *PARAMETERS.keys() - {"weight_type"},
    ]
    if stray := given(args, others):
        raise InputError(f"--model scores a saved tree as it is; leave out {', '.join(stray)}")
    model = load_model(args.model)
    table, weights = read_labelled(args, model)
    root, n_classes = model.tree.values[0], len(table.schema.target.levels)
    baseline = np.pad(root / root.sum(), (0, n_classes - len(root))) if n_classes else root[:1]
    counted = type_of(weights, args.weight_type) == "counts"
    found = _scores(args, [Trial(model, table, weights, baseline)], counted)
    return {"method": f"{args.model} on {len(table):,} rows", **found}
