"""The table of the measures of complexity.

A measure is computed in one of three ways:

- one with a `function` is called on a `Fit`, which is a model and the rows that it may see;
- one with a `compressor` is a K-complexity, the compressed size of the blocks of those rows;
- one with neither is the output of its workflow `stage`.

Reading a config needs this table and should be quick, so this module imports no numerical code.
A `function` reaches that through the `Fit`.
"""

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

from occamtree import plugins
from occamtree.complexity.compressors import COMPRESSORS, DEFAULT_COMPRESSOR
from occamtree.complexity.rewrites import REWRITES
from occamtree.errors import unknown

# The rows that a measure may see.
NO_ROWS = "none"
TRAINING_ROWS = "train"
UNLABELLED_ROWS = "unlabelled"  # the test rows without their target
TEST_ROWS = "test"

_ROWS_IN_WORDS = {
    TEST_ROWS: "test rows",
    TRAINING_ROWS: "training rows",
    UNLABELLED_ROWS: "unlabelled rows",
}


class Measure(NamedTuple):
    """How a measure is computed, what it needs, and how it is shown."""

    function: Callable[[Any], float] | None  # of a `Fit`
    title: str
    sees: str = NO_ROWS
    tasks: tuple[str, ...] = ("classification", "regression")
    unit: str | None = None  # None where it is unknown, or depends on the data set
    stage: str | None = None  # the optional workflow stage that it needs: "forest" or "validate"
    compressor: str | None = None
    rewrite: str | None = None  # one of REWRITES, applied to the blocks' text before compressing
    takes_compressor: bool = False  # the setting `compressor` replaces the one above
    has_code: bool = False  # it counts bits under a `Code`, which has a test error of its own
    always_recorded: bool = False  # every study computes it, whether asked for or not


def _k_complexities_by_compressor() -> dict[str, Measure]:
    """Return a measure such as `k_xz_train` for each compressor and each kind of rows."""
    measures = {}
    for compressor in COMPRESSORS:
        for rows, rows_in_words in _ROWS_IN_WORDS.items():
            measures[f"k_{compressor}_{rows}"] = Measure(
                function=None,
                title=f"K of {rows_in_words} ({compressor})",
                sees=rows,
                unit="bytes",
                compressor=compressor,
            )
    return measures


def _k_complexities_by_rewrite() -> dict[str, Measure]:
    """Return a measure such as `k_sorted` for each other way to write the test rows' blocks."""
    return {
        f"k_{rewrite}": Measure(
            function=None,
            title=f"K with {description}",
            sees=TEST_ROWS,
            unit="bytes",
            compressor=DEFAULT_COMPRESSOR,
            rewrite=rewrite,
        )
        for rewrite, (description, _) in REWRITES.items()
    }


def _code_length(function: Callable[[Any], float], title: str) -> Measure:
    """Return a measure that counts the bits of a classification tree and its training labels."""
    return Measure(
        function=function, title=title, sees=TRAINING_ROWS, tasks=("classification",), unit="bits"
    )


MEASURES = {
    "k_complexity": Measure(
        function=None,
        title="K-complexity",
        sees=TEST_ROWS,
        unit="bytes",
        compressor=DEFAULT_COMPRESSOR,
        takes_compressor=True,
        always_recorded=True,
    ),
    **_k_complexities_by_compressor(),
    **_k_complexities_by_rewrite(),
    "k_conditional": Measure(
        function=lambda fit: fit.k_conditional(),
        title="conditional K",
        sees=UNLABELLED_ROWS,
        unit="bits",
        stage="forest",
        has_code=True,
    ),
    "nodes": Measure(
        function=lambda fit: fit.model.get_n_nodes(),
        title="number of nodes",
        unit="nodes",
        always_recorded=True,
    ),
    "leaves": Measure(
        function=lambda fit: fit.model.get_n_leaves(), title="number of leaves", unit="leaves"
    ),
    "mdl": _code_length(lambda fit: fit.mdl(), title="MDL (Quinlan and Rivest)"),
    "mml": _code_length(lambda fit: fit.mml(), title="MML (Wallace and Patrick)"),
    "partition_code": _code_length(
        lambda fit: fit.partition_code(), title="penalised partition score"
    ),
    "cv_error": Measure(
        function=None, title="cross-validated error", sees=TRAINING_ROWS, stage="validate"
    ),
}


def measure_named(name: str, compressor: str = DEFAULT_COMPRESSOR) -> Measure:
    """Return a measure of the table, or the user's own for a name like `module:function`.

    `compressor` applies only to a measure that takes one.
    """
    if plugins.is_plugin(name):
        function = plugins.function(name, Real, "a number")
        return Measure(function=function, title=name, sees=UNLABELLED_ROWS)
    if name not in MEASURES:
        raise unknown("measure", name, MEASURES)
    measure = MEASURES[name]
    if measure.takes_compressor:
        return measure._replace(compressor=compressor)
    return measure
