"""Make each split's code for `k_conditional`, which all the models share."""

from collections.abc import Iterator

import numpy as np

from occamtree.complexity.conditional import Code
from occamtree.data.table import Table
from occamtree.study.files import read_splits, write_arrays


def run(table: str, splits: str, codes: str) -> None:
    data = Table.load(table)

    def arrays() -> Iterator[np.ndarray]:
        last = np.empty(0)
        for split in read_splits(splits):
            if not np.array_equal(split.test, last):  # a pool repeats its split
                code, last = Code.of(data.take(split.train), data.X[split.test]), split.test
            yield from map(np.asarray, code)

    write_arrays(codes, arrays())
