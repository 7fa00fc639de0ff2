"""The first fit compiles on two cores: the grower here, and the other kernels in a second process.

That process only fills the cache. Whatever it leaves out is compiled when it is first called.
"""

import subprocess
import sys
from contextlib import ExitStack

import numpy as np

from occamtree.data.table import Attribute, Schema, Table
from occamtree.jit.notice import before_compiling
from occamtree.trees.grow.bins import FEWEST_ROWS
from occamtree.trees.grow.builder import load_grower
from occamtree.trees.grow.columns import columns_of
from occamtree.trees.grow.thresholds import CUT_RANKS, place_thresholds
from occamtree.trees.occam.finish import finished
from occamtree.trees.occam.loss import ClassLoss
from occamtree.trees.occam.refine import Refiner
from occamtree.trees.occam.rows import Rows
from occamtree.trees.occam.teacher import taught
from occamtree.trees.outputs import OutputRule
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.threads import CELLS_PER_THREAD, thread_count
from occamtree.trees.tree import CUT, blank_tree


def warm_up(table: Table, binary: bool, n_jobs: int | None) -> None:
    with ExitStack() as helpers:  # waits for the process

        def start_helper() -> None:
            if thread_count(n_jobs, CELLS_PER_THREAD) > 1:
                command = [sys.executable, "-P", "-m", __name__]
                helpers.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))

        with before_compiling(start_helper):
            load_grower(table, binary)


def call_other_kernels() -> None:
    """Take a made-up stump through every step of the default learner."""
    y = np.arange(FEWEST_ROWS, dtype=np.int32) % 2
    schema = Schema((Attribute("few"), Attribute("many")), Attribute("y", "discrete", ("a", "b")))
    table = Table(schema, np.column_stack([y, np.arange(len(y))]).astype(float), y)
    rows, columns, stump = Rows(table, np.ones(len(y))), columns_of(table, False), blank_tree(3, 2)
    for field, value in {"kind": CUT, "child": 1, "arity": 2}.items():
        stump.nodes[field][0] = value
    place_thresholds(
        nodes=stump.nodes,
        cut_ranks=np.array([(0, 1)], CUT_RANKS),
        schema=schema,
        ranking=columns.ranking,
        present=columns.present,
        midpoints=True,
    )
    taught(rows, None, 0)
    Prunings(rows.occupied(stump), np.ones(3), 2).tree(2)
    Refiner(rows, ClassLoss(np.ones(2), None, 0)).refined(stump, 1)
    OutputRule(classifies=True, smoothing=1.0).outputs(finished(stump, rows, 0, 1))


if __name__ == "__main__":
    call_other_kernels()
