"""`occamtree complexity`."""

import sys
from argparse import Namespace
from dataclasses import replace

from occamtree.cli.new_rows import read_rows
from occamtree.cli.terminal import emit
from occamtree.complexity.k_complexity import size_of, text_of
from occamtree.data.encode import encode
from occamtree.models.file import load_model


def run(args: Namespace) -> None:
    model = load_model(args.model)
    target = replace(model.schema.target, name=args.target or model.schema.target.name)
    frame, X = read_rows(args, model, [] if args.unlabelled else [target])
    attributes, cells = encode(frame)  # on its own, so that a level new to the model keeps its text
    columns, leaves = list(zip(attributes, cells.T, strict=True)), model.leaves(X)
    text = text_of(columns, leaves, args.numbers)
    if args.blocks:
        sys.stdout.buffer.write(text)
        return
    size = size_of(columns, leaves, args.compressor, args.numbers)
    emit("rows,nodes,blocks,text_bytes,k_complexity\n")
    emit(f"{len(cells)},{model.get_n_nodes()},{len(set(leaves))},{len(text)},{size}\n")
