"""Make each split's code for `k_conditional`, which all the models share."""

from collections.abc import Iterator

import numpy as np

from occamtree.complexity.conditional import Code
from occamtree.data.table import Table
from occamtree.study.files import read_splits, write_arrays


def run(table: str, splits: str, codes: str) -> None:
    """Write the fields of each split's `Code` to `codes`, as one array each."""
    write_arrays(codes, _code_arrays(Table.load(table), splits))


def _code_arrays(data: Table, splits: str) -> Iterator[np.ndarray]:
    previous_test_rows = np.empty(0)
    for split in read_splits(splits):
        if not np.array_equal(split.test, previous_test_rows):  # a pool repeats its split
            code = Code.of(data.take(split.train), data.X[split.test])
            previous_test_rows = split.test
        for field in code:
            yield np.asarray(field)
