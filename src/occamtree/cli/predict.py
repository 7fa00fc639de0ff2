"""`occamtree predict`: a saved model's prediction for each row of a file."""

import sys
from argparse import Namespace

import pandas as pd

from occamtree.cli.new_rows import read_rows
from occamtree.data.spreadsheet import write_csv
from occamtree.data.table import Attribute
from occamtree.errors import InputError
from occamtree.export.explain import reasons
from occamtree.models.file import load_model


def run(args: Namespace) -> None:
    """Write CSV: any copied columns, the prediction, and any probabilities and explanation."""
    model = load_model(args.model)
    target = model.schema.target
    if args.probabilities and not target.discrete:
        raise InputError(f"--probabilities needs a classifier, but {args.model} predicts a number")
    # Read as levels, so that 007 stays 007.
    copied = [Attribute(name, kind="discrete") for name in args.copied or []]
    frame, X = read_rows(args, model, extra_columns=copied, only_tested=True)

    n_attributes = frame.shape[1] - len(copied)
    copied_columns = frame.iloc[:, n_attributes:]
    predictions = model.decode(model.predictions(X))
    parts = [copied_columns, pd.DataFrame({"prediction": predictions})]
    if args.probabilities:
        names = [f"probability_{level}" for level in target.levels]
        parts.append(pd.DataFrame(model.expected(X), columns=names))
    if args.explain:
        parts.append(pd.DataFrame({"leaf": model.leaves(X), "reason": reasons(model, X)}))
    write_csv(pd.concat(parts, axis=1), sys.stdout.buffer)
