"""`occamtree complexity`."""

import sys
from argparse import Namespace
from dataclasses import replace

from occamtree.cli.new_rows import read_rows
from occamtree.cli.terminal import emit
from occamtree.complexity.blocks import blocks_of
from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.encodings import encoding_named
from occamtree.data.encode import encode
from occamtree.models.file import load_model


def run(args: Namespace) -> None:
    model = load_model(args.model)
    target = replace(model.schema.target, name=args.target or model.schema.target.name)
    frame, X = read_rows(args, model, [] if args.unlabelled else [target])
    attributes, cells = encode(frame)  # on its own, so that a level new to the model keeps its text
    blocks = blocks_of(model.leaves(X))
    text = encoding_named(args.numbers)(list(zip(attributes, cells.T, strict=True))).text(blocks)
    if args.blocks:
        sys.stdout.buffer.write(text)
        return
    size = compressor_named(args.compressor).k_complexity(text)
    emit("rows,nodes,blocks,text_bytes,k_complexity\n")
    emit(f"{len(cells)},{model.get_n_nodes()},{len(blocks)},{len(text)},{size}\n")
