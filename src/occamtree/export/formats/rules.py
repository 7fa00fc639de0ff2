"""A tree as if-then rules."""

import numpy as np

from occamtree.export.wording import Wording
from occamtree.limits import check_limit
from occamtree.models.predictor import Predictor
from occamtree.trees.tree import LEAF, SHARED, parents

_NOTE_ON_SHARING = (
    "# A row with a missing or unseen value is shared among the rules that it could meet, "
    "by their training weights."
)


def render(model: Predictor) -> str:
    """Return one rule for each leaf, with one condition for each attribute on its path."""
    wording = Wording(model, literal=True)
    check_limit("levels in rules", _most_levels_listed(model), "the rules (try the format text)")
    if wording.is_leaf(0):
        return f"always {wording.outcome(0)}\n"

    lines = [f"if {rule} then {wording.outcome(leaf)}" for leaf, rule in wording.rules()]
    nodes = model.tree.nodes
    is_test = nodes["kind"] != LEAF
    if (nodes["on_missing"][is_test] == SHARED).any():
        lines.append(_NOTE_ON_SHARING)
    return "\n".join(lines) + "\n"


def _most_levels_listed(model: Predictor) -> int:
    """Return a bound on how many levels all the rules spell out, without writing them.

    A rule lists at most the subsets of the tests on its path, and no level twice.
    """
    tree = model.tree
    n_levels = int(model.schema.level_counts.sum())
    subset_sizes = tree.nodes["subset_size"].tolist()
    listed_on_path = [0]  # by node, starting with the root
    for parent in parents(tree)[1:].tolist():
        listed_on_path.append(min(listed_on_path[parent] + subset_sizes[parent], n_levels))
    leaves = np.flatnonzero(tree.nodes["kind"] == LEAF).tolist()
    return sum(listed_on_path[leaf] for leaf in leaves)
