"""A tree as a Python module that needs only the standard library.

The module holds the tree as tables, which are written here. The code that walks them is the same
for every tree, and is `templates/predict.py.txt`. Nested `if`s would fail on a deep tree.
"""

import math
from pathlib import Path

from occamtree.data.table import Attribute
from occamtree.export.program import Program
from occamtree.export.wording import Wording, printable
from occamtree.models.model import Model
from occamtree.trees.conditions import Condition

_WALKING_CODE = Path(__file__).parents[1] / "templates" / "predict.py.txt"

_HEADER = '''\
"""A decision tree, written by occamtree. Call `predict` with a row as a dict."""

import datetime
from math import inf
'''


def render(model: Model) -> str:
    """Return the source of a module that defines `predict(row)`."""
    program = Program(model)
    sections = [
        _HEADER,
        _constants(program),
        _table_of_tests(program),
        _table_of_leaves(program),
        "",  # a function has two blank lines above it
        _WALKING_CODE.read_text("utf-8"),
    ]
    return "\n".join(sections)


def _constants(program: Program) -> str:
    """Return the source of COLUMNS, CLASSES and COSTS."""
    columns = {
        attribute.name: (attribute.kind, level_of_spelling)
        for attribute, level_of_spelling in program.tested_columns
    }
    costs = None if program.model.costs is None else program.model.costs.tolist()
    return f"COLUMNS = {columns!r}\nCLASSES = {program.labels!r}\nCOSTS = {costs!r}\n"


def _table_of_tests(program: Program) -> str:
    """Return the source of TESTS. Each branch has its condition in words as a comment."""
    wording = Wording(program.model, literal=True)
    lines = [
        "# By node: its column, and for each branch its child, its test, and its share of a gap.",
        "TESTS = {",
    ]
    for test in program.tests:
        attribute = program.attribute(test)
        condition_of_child = dict(wording.children(test))
        lines.append(f"    {test}: ({attribute.name!r}, [")
        for way in program.ways(test):
            predicate = _predicate(attribute, way.condition)
            comment = printable(wording.condition(condition_of_child[way.child]))
            lines.append(f"        ({way.child}, {predicate}, {way.share!r}),  # {comment}")
        lines.append("    ]),")
    lines.append("}\n")
    return "\n".join(lines)


def _table_of_leaves(program: Program) -> str:
    """Return the source of LEAVES. Votes are left out if the tree never shares a row."""
    votes_of_leaf = program.votes() if program.shares_rows else {}
    lines = [
        "# By node: its prediction, and its votes for a row that is shared.",
        "LEAVES = {",
    ]
    for leaf in program.leaves:
        votes = [tuple(vote) for vote in votes_of_leaf.get(leaf, [])]
        lines.append(f"    {leaf}: ({program.prediction(leaf)!r}, {votes!r}),")
    lines.append("}\n")
    return "\n".join(lines)


def _predicate(attribute: Attribute, condition: Condition) -> str:
    """Return the source of a function that says whether a known value meets a condition."""
    if attribute.discrete:
        operator = "not in" if condition.negated else "in"
        levels = ", ".join(str(level) for level in sorted(condition.levels))
        return f"lambda x: x {operator} {{{levels}}}"
    if condition.low == -math.inf:
        return f"lambda x: x <= {condition.high!r}"
    return f"lambda x: x > {condition.low!r}"
