"""`occamtree complexity`: the compressed size of a file's rows, in blocks by a model's leaves."""

import sys
from argparse import Namespace

from occamtree.cli.new_rows import read_rows, target_in_file
from occamtree.cli.terminal import emit
from occamtree.complexity.k_complexity import size_of, text_of
from occamtree.data.encode import encode
from occamtree.models.file import load_model


def run(args: Namespace) -> None:
    """Print the K-complexity and its companion figures as CSV, or with --blocks the text."""
    model = load_model(args.model)
    extra_columns = [] if args.unlabelled else [target_in_file(args, model)]
    frame, X = read_rows(args, model, extra_columns)
    # Encoded without the model's schema, so that a level new to the model keeps its text.
    attributes, cells = encode(frame)
    columns = list(zip(attributes, cells.T, strict=True))
    leaves = model.leaves(X)

    text = text_of(columns, leaves, args.numbers)
    if args.blocks:
        sys.stdout.buffer.write(text)
        return
    figures = {
        "rows": len(cells),
        "nodes": model.get_n_nodes(),
        "blocks": len(set(leaves)),
        "text_bytes": len(text),
        "k_complexity": size_of(columns, leaves, args.compressor, args.numbers),
    }
    emit(",".join(figures) + "\n")
    emit(",".join(str(figure) for figure in figures.values()) + "\n")
