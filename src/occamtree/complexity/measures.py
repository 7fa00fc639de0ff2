"""The measures of complexity. The config reads this table, so it imports lazily."""

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

from occamtree import plugins
from occamtree.complexity.compressors import COMPRESSORS
from occamtree.complexity.rewrites import REWRITES
from occamtree.errors import unknown

# What a measure is handed. Unlabelled rows are the test rows without their target.
NO_ROWS, TRAINING_ROWS, UNLABELLED_ROWS, TEST_ROWS = "none", "train", "unlabelled", "test"
_ROWS = {TEST_ROWS: "test rows", TRAINING_ROWS: "training rows", UNLABELLED_ROWS: "unlabelled rows"}
CLASSIFICATION = ("classification",)


class Measure(NamedTuple):
    function: Callable[[Any], float] | None  # of a `Fit`; None if a stage of its own computes it
    title: str
    sees: str = NO_ROWS
    tasks: tuple[str, ...] = ("classification", "regression")
    compressor: str | None = None  # for a K-complexity, which compresses the blocks of those rows
    rewrite: str | None = None  # of their text, before that


def _code_length(name: str, title: str) -> Measure:
    def bits(fit: Any) -> float:
        from occamtree.complexity import code_lengths

        return getattr(code_lengths, name)(fit)

    return Measure(bits, title, TRAINING_ROWS, CLASSIFICATION)


MEASURES = {
    "k_complexity": Measure(None, "K-complexity", TEST_ROWS, compressor="compress"),
    **{
        f"k_{name}_{rows}": Measure(None, f"K of {_ROWS[rows]} ({name})", rows, compressor=name)
        for name in COMPRESSORS
        for rows in (TEST_ROWS, TRAINING_ROWS, UNLABELLED_ROWS)
    },
    **{
        f"k_{name}": Measure(None, f"K with {how}", TEST_ROWS, compressor="compress", rewrite=name)
        for name, (how, _) in REWRITES.items()
    },
    "k_conditional": Measure(lambda fit: fit.k_conditional(), "conditional K", UNLABELLED_ROWS),
    "nodes": Measure(lambda fit: fit.model.get_n_nodes(), "number of nodes"),
    "leaves": Measure(lambda fit: fit.model.get_n_leaves(), "number of leaves"),
    "mdl": _code_length("mdl", "MDL (Quinlan and Rivest)"),
    "mml": _code_length("mml", "MML (Wallace and Patrick)"),
    "partition_code": _code_length("partition_code", "penalised partition score"),
    "cv_error": Measure(None, "cross-validated error", TRAINING_ROWS),
}


def measure_named(name: str, compressor: str = "compress") -> Measure:
    """`compressor` is that of `k_complexity`."""
    if plugins.is_plugin(name):
        return Measure(plugins.function(name, Real, "a number"), name, UNLABELLED_ROWS)
    if name not in MEASURES:
        raise unknown("measure", name, MEASURES)
    found = MEASURES[name]
    return found._replace(compressor=compressor) if name == "k_complexity" else found
