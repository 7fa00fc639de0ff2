"""The models of other sizes that a learner found, so that one can be cut without its data."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from occamtree.trees.outputs import ScoredTree
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.tree import compact_with_order, n_leaves


class Alternative(NamedTuple):
    """The model of one size."""

    trees: tuple[ScoredTree, ...]
    # By node of a single binary tree, its loss as a leaf. With these it may be pruned further.
    losses: np.ndarray | None = None

    @property
    def n_tests(self) -> int:
        return sum(len(scored.tree.nodes) - n_leaves(scored.tree) for scored in self.trees)


class Sizes(NamedTuple):
    table: dict[str, list[float]]  # columns for people: each size, and its held-out figures
    alternatives: list[Alternative]  # from the smallest, which has no test
    ceiling: Mapping[str, float] = {}  # the same figures of the model that these imitate
    why_no_test: str = ""  # if the learner chose the smallest

    def cut(self, max_tests: int) -> tuple[ScoredTree, ...]:
        """The trees of the best model with at most this many tests.

        Between two alternatives that is the larger one pruned, if it may be, or else the smaller.
        """
        fitting = [other for other in self.alternatives if other.n_tests <= max_tests]
        too_large = self.alternatives[len(fitting) :]
        if too_large and fitting[-1].n_tests < max_tests:
            trees, losses = too_large[0]
            if losses is not None:
                return (_pruned(trees[0], losses, max_leaves=max_tests + 1),)
        return fitting[-1].trees


def ladder(largest: int) -> list[int]:
    """The sizes worth trying: 1, 2, 3, 4, 6, 8, 12 and so on, and then `largest`."""
    sizes = {base * 2**power for base in (1, 3) for power in range(largest.bit_length())}
    smaller = sorted(size for size in sizes if size < largest)
    return [*smaller, largest]


def _pruned(scored: ScoredTree, losses: np.ndarray, max_leaves: int) -> ScoredTree:
    """The pruning of least loss. Each node keeps its outputs."""
    marked = Prunings(scored.tree, losses, max_leaves).marked(max_leaves)
    tree, kept = compact_with_order(marked)
    rows = None if scored.rows is None else scored.rows[kept]
    return ScoredTree(tree, scored.outputs[kept], rows)
