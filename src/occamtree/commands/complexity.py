"""`occamtree complexity`."""

import sys
from argparse import Namespace
from dataclasses import replace

import numpy as np

from occamtree.commands.new_rows import read_rows
from occamtree.commands.terminal import emit, say
from occamtree.complexity.blocks import Lines
from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.measures import OVERFLOW
from occamtree.data.encode import encode
from occamtree.trees.model import Model
from occamtree.trees.route import apply


def run(args: Namespace) -> None:
    model = Model.load(args.model)
    target = replace(model.schema.target, name=args.target or model.schema.target.name)
    frame, X = read_rows(args, model, [] if args.unlabelled else [target])
    attributes, cells = encode(frame)  # on its own, so that a level new to the model keeps its text
    leaves = apply(model.tree, X)
    text = Lines(attributes, list(cells.T), args.numbers).blocks_text(np.arange(len(X)), leaves)
    if args.blocks:
        sys.stdout.buffer.write(text)
        return
    compressor = compressor_named(args.compressor)
    size = compressor.size(text)
    if compressor.load(len(text), size) > 1:
        say(f"Note: {OVERFLOW.format(args.compressor)}.")
    emit("rows,nodes,blocks,text_bytes,k_complexity\n")
    emit(f"{len(cells)},{len(model.tree.nodes)},{len(np.unique(leaves))},{len(text)},{size}\n")
