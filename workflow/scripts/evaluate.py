"""Gather one model's errors, size and complexity for each split."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from occamtree.complexity.blocks import block_numbers
from occamtree.complexity.conditional import Code
from occamtree.complexity.fit import Fit
from occamtree.complexity.measures import measure_named
from occamtree.data.table import Table
from occamtree.models.predictor import Predictor
from occamtree.study.files import Split, read_arrays, read_json, read_splits, write_json
from occamtree.study.tree_archive import read_models
from occamtree.trees.scoring import baseline_losses, baseline_of, error_of, row_losses

_PARTITION_DIGITS = 15

Record = dict[str, Any]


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
    """Write a record for each split to `scores`.

    `measured` are the outputs of the stages that compute measures of their own. `codes` holds the
    output of `forest`, if the study has it.
    """
    data = Table.load(table)
    named_measures = {name: measure_named(name) for name in measures}
    earlier_stages = [_read_measured(Path(path)) for path in measured]
    split_codes = _read_codes(codes)
    models = read_models(trees, data.schema)

    records = []
    for split, model, *earlier in zip(read_splits(splits), models, *earlier_stages, strict=True):
        training = data.take(split.train)
        test = data.take(split.test)
        record = _identity(job, split, pool)
        record |= _errors(model, data, split)
        record |= _size_and_partition(model, test)
        record["baseline_error"] = error_of(baseline_losses(baseline_of(training), test))

        code = next(split_codes) if codes else None
        if code is not None:
            record["code_error"] = error_of(row_losses(code.outputs, test))
        fit = Fit(model=model, training=training, unlabelled=test.X, code=code)
        for name, measure in named_measures.items():
            if measure.function and name not in record:  # the size is there already
                record[name] = fit.measure(measure)
        for values in earlier:
            record |= {name: value for name, value in values.items() if name != "split"}
        records.append(record)
    write_json(scores, records)


def _read_measured(path: Path) -> list[Record]:
    """Return an earlier stage's record for each split. That of `compress` is in a folder."""
    return read_json(path / "sizes.json" if path.is_dir() else path)


def _read_codes(files: Sequence[str]) -> Iterator[Code]:
    """Yield each split's code, which `forest` wrote as two arrays."""
    for file in files:
        arrays = read_arrays(file)
        for expected in arrays:
            yield Code(expected, float(next(arrays)))


def _identity(job: Mapping[str, str], split: Split, pool: int) -> Record:
    """Return what a record is about. The trees of a pool are numbered as consecutive splits."""
    record: Record = {"dataset": job["dataset"], "model": job["model"]}
    record["split"] = split.number // pool
    if pool > 1:
        record["tree"] = split.number % pool
    record["n_train"] = len(split.train)
    record["n_test"] = len(split.test)
    return record


def _errors(model: Predictor, data: Table, split: Split) -> Record:
    """Return the error, or for a number the RMSE, on the training rows and on the test rows."""
    metric = "error" if data.schema.target.discrete else "rmse"
    losses = row_losses(model.predictions(data.X), data)
    return {
        f"train_{metric}": error_of(losses[split.train]),
        f"test_{metric}": error_of(losses[split.test]),
    }


def _size_and_partition(model: Predictor, test: Table) -> Record:
    """Return the numbers of nodes and blocks, and a hash of how the test rows fall into blocks."""
    block_of_row = block_numbers(model.leaves(test.X))
    digest = hashlib.sha256(block_of_row.astype(np.int64).data).hexdigest()
    return {
        "nodes": model.get_n_nodes(),
        "blocks": int(block_of_row.max()) + 1,
        "partition": "p" + digest[:_PARTITION_DIGITS],  # with a letter, so never read as a number
    }
