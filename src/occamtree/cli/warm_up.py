"""The first fit compiles on two cores: the grower here, and the other kernels in a second process.

That process only fills the cache. Whatever it leaves out is compiled when it is first called.
"""

import subprocess
import sys
from contextlib import ExitStack

import numpy as np

from occamtree.data.table import Attribute, Schema, Table
from occamtree.jit.notice import before_compiling
from occamtree.trees.grow.builder import load_grower
from occamtree.trees.grow.columns import columns_of, of_rows
from occamtree.trees.grow.thresholds import CUT_RANKS, place_thresholds
from occamtree.trees.occam.loss import Loss
from occamtree.trees.occam.refine import Refiner
from occamtree.trees.occam.thresholds import with_round_thresholds
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.teaching.lesson import Lesson
from occamtree.trees.teaching.teacher import forest_of
from occamtree.trees.threads import CELLS_PER_THREAD, thread_count
from occamtree.trees.tree import CUT, blank_tree


def warm_up(table: Table, binary: bool, n_jobs: int | None) -> None:
    """Load the grower for this table. If it must be compiled, have a helper compile the rest."""
    with ExitStack() as helpers:  # waits for the process

        def start_helper() -> None:
            if thread_count(n_jobs, n_cells=CELLS_PER_THREAD) > 1:
                command = [sys.executable, "-P", "-m", __name__]
                helpers.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))

        with before_compiling(start_helper):
            load_grower(table, binary)


def call_other_kernels() -> None:
    """Take a made-up stump through every kernel that the default learner needs but the grower."""
    y = np.arange(8, dtype=np.int32) % 2
    cells = np.column_stack([y, np.arange(len(y))]).astype(float)
    schema = Schema((Attribute("few"), Attribute("many")), Attribute("y", "discrete", ("a", "b")))
    table = Table(schema, cells, y)
    ones = np.ones(len(y))
    stump = blank_tree(n_nodes=3, width=2)
    stump.nodes["kind"][0] = CUT
    stump.nodes["child"][0] = 1
    stump.nodes["arity"][0] = 2

    columns = of_rows(columns_of(table, share_missing=False, most_binned_values=2), ones > 0)
    place_thresholds(
        nodes=stump.nodes,
        cut_ranks=np.array([(0, 1)], CUT_RANKS),
        schema=schema,
        ranking=columns.ranking,
        present=columns.present,
        midpoints=True,
    )
    forest_of(table, ones, cells, n_trees=1)
    lesson = Lesson(schema, cells, soft_labels=np.eye(2)[y], weights=ones, row_counts=ones)
    Refiner(Loss(lesson, costs=None)).refined(stump)
    Prunings(stump, losses=np.ones(3), max_leaves=2).tree(2)
    with_round_thresholds(stump, schema, cells)


if __name__ == "__main__":
    call_other_kernels()
