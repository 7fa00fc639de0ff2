"""Draw a chunk of splits."""

from collections.abc import Callable
from functools import partial

from occamtree.data.splits import fold, holdout
from occamtree.data.splitter import Splitter
from occamtree.data.table import Table
from occamtree.study.files import write_splits


def run(table: str, splits: str, chunk: str, resampling: dict) -> None:
    data, settings = Table.load(table), dict(resampling)
    pool = settings.pop("pool", 1)  # the trees of a pool share one split
    draw: Callable = partial(fold if "folds" in settings else holdout, len(data))
    if settings.pop("splitter", "paper") == "stratified":
        draw = Splitter(data).fold if "folds" in settings else Splitter(data).holdout
    first, last = map(int, chunk.split("-"))
    numbers = range(first, last + 1)
    write_splits(splits, numbers, (draw(number=n // pool, **settings) for n in numbers), len(data))
