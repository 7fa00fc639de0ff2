"""Gather one model's figures for each split."""

import hashlib
from pathlib import Path

import numpy as np

from occamtree.complexity.blocks import block_numbers
from occamtree.complexity.code_lengths import MEASURES_OF_TREES, Training
from occamtree.data.table import Table
from occamtree.study.forest import read_trees
from occamtree.study.records import read_json, read_splits, write_json
from occamtree.trees.error import error_of, losses
from occamtree.trees.route import apply


def run(
    table: Path,
    splits: Path,
    trees: Path,
    measured: list[Path],
    figures: Path,
    dataset: str,
    model: str,
    measures: list[str],
) -> None:
    data, records = Table.load(table), []
    levels, n_classes = data.schema.level_counts, len(data.schema.target.levels)
    error = "error" if data.schema.target.discrete else "rmse"
    of_trees = [name for name in measures if name in MEASURES_OF_TREES and name != "nodes"]
    earlier = map(read_json, measured)
    for split, tree, *known in zip(read_splits(splits), read_trees(trees), *earlier, strict=True):
        leaves, wrong = apply(tree, data.X), losses(tree, data)
        blocks = block_numbers(leaves[split.test])
        record = {
            "dataset": dataset,
            "model": model,
            "split": split.number,
            "n_train": len(split.train),
            "n_test": len(split.test),
            f"train_{error}": error_of(wrong[split.train]),
            f"test_{error}": error_of(wrong[split.test]),
            "nodes": len(tree.nodes),
            "blocks": int(blocks.max()) + 1,
            "partition": "p" + hashlib.sha256(blocks.astype(np.int64).data).hexdigest()[:15],
        }
        if of_trees:
            rows = split.train
            training = Training(data.X[rows], levels, leaves[rows], data.y[rows], n_classes)
            record |= {name: MEASURES_OF_TREES[name](tree, training) for name in of_trees}
        records.append(record | {name: value for each in known for name, value in each.items()})
    write_json(figures, records)
