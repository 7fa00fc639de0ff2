"""A tree as a Python module that needs only the standard library."""

import math
from pathlib import Path

from occamtree.export.program import Program, Way
from occamtree.export.wording import printable
from occamtree.models.model import Model


def render(model: Model) -> str:
    program = Program(model)
    columns = {each.name: (each.kind, levels) for each, levels in program.columns()}
    lines = [
        '"""A decision tree, written by occamtree. Call `predict` with a row as a dict."""\n',
        "import datetime\nfrom math import inf\n",
        f"COLUMNS = {columns!r}",
        f"CLASSES = {program.labels!r}",
        f"COSTS = {None if model.costs is None else model.costs.tolist()!r}",
        "\n# By node: its column, and for each branch its child, its test, and its share of a gap.",
        "TESTS = {",
    ]
    for node in program.tests:
        lines.append(f"    {node}: ({program.attribute(node).name!r}, [")
        for way, (_, said) in zip(program.ways(node), program.wording.children(node), strict=True):
            comment = printable(program.wording.condition(said))
            lines.append(
                f"        ({way.child}, {_test(program, node, way)}, {way.share!r}),  # {comment}"
            )
        lines.append("    ]),")
    lines += [
        "}",
        "\n# By node: its prediction, and its votes for a row that is shared.",
        "LEAVES = {",
    ]
    for leaf in program.leaves:
        votes = program.votes(leaf) if program.shares_rows else []
        lines.append(f"    {leaf}: ({program.prediction(leaf)!r}, {votes!r}),")
    walker = Path(__file__).parents[1].joinpath("templates/predict.py.txt").read_text("utf-8")
    return "\n".join([*lines, "}\n\n", walker])


def _test(program: Program, node: int, way: Way) -> str:
    condition = way.condition
    if program.attribute(node).discrete:
        return f"lambda x: x {'not in' if condition.negated else 'in'} {_set(condition.levels)}"
    if condition.low == -math.inf:
        return f"lambda x: x <= {condition.high!r}"
    return f"lambda x: x > {condition.low!r}"


def _set(levels: frozenset[int]) -> str:
    return "{" + ", ".join(map(str, sorted(levels))) + "}"
