"""The names of the measures of complexity, and what each may see."""

from collections.abc import Iterable

from occamtree.errors import unknown

COMPRESSOR_NAMES = ("compress", "gzip", "bzip2", "xz", "zstd", "ppmd")
ROWS = ("test", "train", "unlabelled")  # unlabelled: the test rows without their class
OF_SHAPE = ("nodes", "leaves")
OF_CLASSES = ("mdl", "mml", "partition_code")  # these code the training labels
OF_BLOCKS = {f"k_{name}_{rows}": (name, rows) for name in COMPRESSOR_NAMES for rows in ROWS}
MEASURES = ("k_complexity", *OF_BLOCKS, *OF_SHAPE, *OF_CLASSES, "cv_error")
OVERFLOW = "the blocks are longer than the window of {}, so K misses what distant rows share"


def compression_of(measure: str, default_compressor: str) -> tuple[str, str] | None:
    """The compressor and rows behind a measure; None if it compresses nothing."""
    return (default_compressor, "test") if measure == "k_complexity" else OF_BLOCKS.get(measure)


def sees_test_labels(measure: str) -> bool:
    return measure == "k_complexity" or measure.endswith("_test")


def check_measures(names: Iterable[str]) -> None:
    for name in names:
        if name not in MEASURES:
            raise unknown("measure", name, MEASURES)
