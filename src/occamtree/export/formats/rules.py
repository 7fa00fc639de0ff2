"""A tree as if-then rules."""

from itertools import compress

from occamtree.export.wording import Wording
from occamtree.limits import check_limit
from occamtree.models.predictor import Predictor
from occamtree.trees.tree import LEAF, SHARED, parents

_SHARING = (
    "# A row with a missing or unseen value is shared among the rules that it could meet, "
    "by their training weights."
)


def render(model: Predictor) -> str:
    """One rule for each leaf, with one condition for each attribute on its path."""
    wording, tree = Wording(model, literal=True), model.tree
    check_limit("levels in rules", _levels_listed(model), "the rules (try the format text)")
    lines = [f"always {wording.outcome(0)}"] if wording.is_leaf(0) else []
    lines += [f"if {rule} then {wording.outcome(leaf)}" for leaf, rule in wording.rules()]
    if (tree.nodes["on_missing"] == SHARED)[tree.nodes["kind"] != LEAF].any():
        lines.append(_SHARING)
    return "\n".join(lines) + "\n"


def _levels_listed(model: Predictor) -> int:
    """At most how many levels the rules spell out."""
    tree, most = model.tree, int(model.schema.level_counts.sum())
    on_path, sizes = [0], tree.nodes["subset_size"].tolist()
    for parent in parents(tree)[1:].tolist():
        on_path.append(min(on_path[parent] + sizes[parent], most))
    return sum(compress(on_path, tree.nodes["kind"] == LEAF))
