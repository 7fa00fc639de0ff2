"""`occamtree predict`."""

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
    model = load_model(args.model)
    target = model.schema.target
    if args.probabilities and not target.discrete:
        raise InputError(f"--probabilities needs a classifier, but {args.model} predicts a number")
    copied = [Attribute(name, "discrete") for name in args.copied or []]  # 007 must stay 007
    frame, X = read_rows(args, model, copied, only_tested=True)
    parts = [
        frame.iloc[:, frame.shape[1] - len(copied) :],
        pd.DataFrame({"prediction": model.decode(model.predictions(X))}),
    ]
    if args.probabilities:
        names = [f"probability_{level}" for level in target.levels]
        parts.append(pd.DataFrame(model.expected(X), columns=names))
    if args.explain:
        parts.append(pd.DataFrame({"leaf": model.leaves(X), "reason": reasons(model, X)}))
    write_csv(pd.concat(parts, axis=1), sys.stdout.buffer)
