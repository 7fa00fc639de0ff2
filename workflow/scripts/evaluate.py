"""Gather one model's errors, size and complexity for each split."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from occamtree.complexity.blocks import block_numbers
from occamtree.complexity.conditional import Code
from occamtree.complexity.fit import Fit
from occamtree.complexity.measures import measure_named
from occamtree.data.table import Table
from occamtree.models.scoring import baseline_losses, baseline_of, error_of, row_losses
from occamtree.study.files import read_arrays, read_json, read_splits, write_json
from occamtree.study.tree_archive import read_models


def run(
    table: str,
    splits: str,
    trees: str,
    measured: list[str],
    scores: str,
    job: Mapping[str, str],
    measures: list[str],
    codes: Sequence[str] = (),
    pool: int = 1,
) -> None:
    """`measured` are the outputs of the stages that compute measures of their own.

    `codes` is the output of `forest`, if the study has it.
    """
    data, records = Table.load(table), []
    error = "error" if data.schema.target.discrete else "rmse"
    own = {each: measure_named(each) for each in measures if each != "nodes"}
    own = {each: measure for each, measure in own.items() if measure.function}
    earlier = [read_json(p / "sizes.json" if p.is_dir() else p) for p in map(Path, measured)]
    models = read_models(trees, data.schema)
    arrays = (array for path in codes for array in read_arrays(path))
    for split, model, *known in zip(read_splits(splits), models, *earlier, strict=True):
        unlabelled, losses = data.X[split.test], row_losses(model.predictions(data.X), data)
        blocks = block_numbers(model.leaves(unlabelled))
        record = {
            "dataset": job["dataset"],
            "model": job["model"],
            "split": split.number // pool,
            **({"tree": split.number % pool} if pool > 1 else {}),
            "n_train": len(split.train),
            "n_test": len(split.test),
            f"train_{error}": error_of(losses[split.train]),
            f"test_{error}": error_of(losses[split.test]),
            "nodes": model.get_n_nodes(),
            "blocks": int(blocks.max()) + 1,
            "partition": "p" + hashlib.sha256(blocks.astype(np.int64).data).hexdigest()[:15],
        }
        record["baseline_error"] = error_of(
            baseline_losses(baseline_of(data.take(split.train)), data.take(split.test))
        )
        if code := Code(next(arrays), float(next(arrays))) if codes else None:
            record["code_error"] = error_of(row_losses(code.outputs, data.take(split.test)))
        if own:
            fit = Fit(model, data.take(split.train), unlabelled, code)
            record |= {each: fit.measure(measure) for each, measure in own.items()}
        records.append(
            record | {key: value for each in known for key, value in each.items() if key != "split"}
        )
    write_json(scores, records)
