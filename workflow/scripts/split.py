"""Draw a chunk of splits."""

import numpy as np

from occamtree.data.splits import fold, holdout
from occamtree.study.files import write_splits


def run(table: str, splits: str, chunk: str, resampling: dict) -> None:
    with np.load(table) as file:
        n_rows = len(file["y"])
    first, last = map(int, chunk.split("-"))
    numbers, draw = range(first, last + 1), fold if "folds" in resampling else holdout
    write_splits(splits, numbers, (draw(n_rows, number=n, **resampling) for n in numbers), n_rows)
