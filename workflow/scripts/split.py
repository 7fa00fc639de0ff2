"""Draw a chunk of splits. Each depends only on the seed and its number, not on its chunk."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from occamtree.data.splits import fold, holdout
from occamtree.data.splitter import Splitter
from occamtree.data.table import Table
from occamtree.study.files import write_splits


def run(table: str, splits: str, chunk: str, resampling: dict[str, Any]) -> None:
    """Write the splits of `chunk`, which is `first-last`.

    `resampling` has a `seed`, `folds` or `train_fraction`, and perhaps `splitter` and `pool`.
    """
    data = Table.load(table)
    settings = dict(resampling)
    pool = settings.pop("pool", 1)
    splitter = settings.pop("splitter", "paper")
    draw = _drawing_function(data, splitter, by_folds="folds" in settings)

    first, last = chunk.split("-")
    numbers = range(int(first), int(last) + 1)
    # The trees of a pool have consecutive numbers, and share one split.
    test_masks = (draw(number=number // pool, **settings) for number in numbers)
    write_splits(splits, numbers, test_masks, n_rows=len(data))


def _drawing_function(data: Table, splitter: str, by_folds: bool) -> Callable[..., np.ndarray]:
    """Return the function that marks a split's test rows."""
    if splitter == "stratified":
        stratified = Splitter(data)
        return stratified.fold if by_folds else stratified.holdout
    if by_folds:
        return partial(fold, len(data))
    return partial(holdout, len(data))
