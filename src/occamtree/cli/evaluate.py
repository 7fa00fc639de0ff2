"""`occamtree evaluate`."""

from argparse import Namespace

import numpy as np

from occamtree.checks import Allowed
from occamtree.cli.fit import fit, fit_and_save, training_data
from occamtree.cli.terminal import emit, progress
from occamtree.data.splits import fold, holdout
from occamtree.data.table import Table
from occamtree.export.conditions import printable
from occamtree.models.model import error_of

Outcome = tuple[np.ndarray, np.ndarray]  # a split's true and predicted targets


def run(args: Namespace) -> None:
    Allowed(type=int, minimum=1).check("--repeats", args.repeats)
    Allowed(type=int).check("--seed", args.seed)
    Allowed(type=float, maximum=1).check("--holdout", args.holdout)
    Allowed([None], int, 2).check("--folds", args.folds)
    data = training_data(args)
    table = data.table
    outcomes = _try_splits(args, table)
    how = (
        f"{args.folds}-fold cross-validation"
        if args.folds
        else f"Holdout of {100 * args.holdout:g}%"
    )
    emit(f"{how} on {len(table):,} rows" + f", {args.repeats} times" * (args.repeats > 1) + "\n")
    target = table.schema.target
    emit(_classification(outcomes, target.levels) if target.discrete else _regression(outcomes))
    if args.output:
        fit_and_save(args, data)


def _try_splits(args: Namespace, table: Table) -> list[Outcome]:
    outcomes, count = [], args.repeats * (args.folds or 1)
    with progress("evaluating", count) as bar:
        for number in range(count):
            if args.folds:
                held = fold(len(table), args.seed, number, args.folds)
            else:
                held = holdout(len(table), args.seed, number, 1 - args.holdout)
            outcomes.append((table.y[held], fit(args, table.take(~held)).outputs(table.X[held])))
            bar.update()
    return outcomes


def _classification(outcomes: list[Outcome], levels: tuple[str, ...]) -> str:
    true, predicted = map(np.concatenate, zip(*outcomes, strict=True))
    errors, error = [error_of(a != b) for a, b in outcomes], error_of(true != predicted)
    spread = _spread(errors, np.sqrt(error * (100 - error) / len(true)), ".2f")
    counts = np.bincount(true * len(levels) + predicted, minlength=len(levels) ** 2)
    names = [printable(level) for level in levels]
    rows = [
        ["", *names],
        *(
            [name, *map(str, row)]
            for name, row in zip(names, counts.reshape(len(levels), -1), strict=True)
        ),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    matrix = "".join("  ".join(map(str.rjust, row, widths)) + "\n" for row in rows)
    title = "Confusion matrix (true class down, predicted across)"
    return f"Error: {error:.2f}% {spread}\n\n{title}\n{matrix}"


def _regression(outcomes: list[Outcome]) -> str:
    true, predicted = map(np.concatenate, zip(*outcomes, strict=True))
    squares = (true - predicted) ** 2
    rmse = error_of(squares)
    standard_error = np.std(squares / (2 * rmse or 1)) / np.sqrt(len(true))  # by the delta method
    spread = _spread([error_of((a - b) ** 2) for a, b in outcomes], standard_error, ".3g")
    explained = f"{1 - squares.mean() / true.var():.4f}" if true.var() else "n/a"
    return f"RMSE: {rmse:.5g} {spread}\nR2: {explained}\n"


def _spread(errors: list[float], standard_error: float, style: str) -> str:
    if len(errors) == 1:
        return f"+/- {standard_error:{style}} (standard error)"
    return f"+/- {np.std(errors, ddof=1):{style}} (standard deviation over {len(errors)} splits)"
