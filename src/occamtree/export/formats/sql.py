"""A tree as one SELECT in standard SQL.

Nested CASE expressions give each row's prediction. If the tree shares rows among its branches (see
`program.py`), they give NULL for such a row, and a recursive subquery decides it. Its tables are:

    steps(taken, child, part)      where an outcome of a test leads, and with what share of the row
    votes(node, k, raw, smooth)    each leaf's votes, for class k
    reach(node, part)              the nodes that the row reaches, with its share in each
    totals(k, raw, smooth)         the sums of the votes
    labels(k, label)               each class's label
    costs, led, risks              with costs: the matrix, the probabilities, the expected costs
"""

import numpy as np

from occamtree.export.program import Program
from occamtree.export.sql_conditions import SqlConditions
from occamtree.export.sql_literals import identifier, literal, values_clause
from occamtree.export.subtrees import subtree_totals
from occamtree.models.model import Model

_INDENT = "  "

_TOTALS = (
    "totals(k, raw, smooth) AS (SELECT v.k, SUM(r.part * v.raw), SUM(r.part * v.smooth)\n"
    "      FROM reach AS r JOIN votes AS v ON v.node = r.node GROUP BY v.k)"
)
# Rounding makes a tie of sums that differ only by the order in which they were added.
_MOST_VOTES_FIRST = "ROUND(1e9 * a.raw) DESC"
# The likeliest class by frequency stays the likeliest, as in `predict_proba`.
_LED = (
    "led(k, p) AS (SELECT a.k,\n"
    f"      CASE ROW_NUMBER() OVER (ORDER BY {_MOST_VOTES_FIRST}, a.k)\n"
    "      WHEN 1 THEN MAX(a.smooth) OVER () ELSE a.smooth END FROM totals AS a)"
)
_RISKS = (
    "risks(k, risk) AS (SELECT c.k, SUM(a.p * c.cost)\n"
    "      FROM led AS a JOIN costs AS c ON c.truth = a.k GROUP BY c.k)"
)


def render(model: Model, table: str = "data") -> str:
    """Return a query for every column of `table`, and a column `prediction`."""
    program = Program(model)
    conditions = SqlConditions(program.tested_columns)
    cases = _INDENT + _Cases(program, conditions).below(node=0, indent=_INDENT)
    if not program.shares_rows:
        return f"SELECT t.*,\n{cases} AS prediction\nFROM {identifier(table)} AS t\n"
    # The rows are numbered because the subquery could make a database return them in another order.
    return (
        f"SELECT t.*, COALESCE(\n{cases},\n{_vote_subquery(program, conditions)}) AS prediction\n"
        f"FROM (SELECT *, ROW_NUMBER() OVER () AS occamtree_row FROM {identifier(table)}) AS t\n"
        "ORDER BY t.occamtree_row\n"
    )


class _Cases:
    """Writes the CASE expressions of one tree."""

    def __init__(self, program: Program, conditions: SqlConditions) -> None:
        self._program = program
        self._conditions = conditions
        tree = program.model.tree
        self._subtree_sizes = subtree_totals(tree, np.ones(len(tree.nodes), int))

    def below(self, node: int, indent: str) -> str:
        """Return an expression for what a subtree predicts, which is NULL for a shared row.

        Databases limit nesting. So the largest branch of a test goes on in the same CASE, and the
        nesting grows only with the logarithm of the tree's size.
        """
        program = self._program
        if program.branches.is_leaf(node):
            return literal(program.prediction(node))

        inner_indent = indent + _INDENT
        lines = ["CASE"]
        while not program.branches.is_leaf(node):
            attribute = program.attribute(node)
            if program.is_shared(node):
                is_missing = self._conditions.is_missing(attribute)
                lines.append(f"{inner_indent}WHEN {is_missing} THEN NULL")
            ways = sorted(program.ways(node), key=lambda way: self._subtree_sizes[way.child])
            largest = ways.pop()
            for way in ways:
                result = self.below(way.child, inner_indent)
                meets = self._conditions.meets(attribute, way.condition, or_missing=way.share == 1)
                lines.append(f"{inner_indent}WHEN {meets} THEN {result}")
            node = largest.child
        lines.append(f"{inner_indent}ELSE {literal(program.prediction(node))}")
        lines.append(f"{indent}END")
        return "\n".join(lines)


def _vote_subquery(program: Program, conditions: SqlConditions) -> str:
    """Return a subquery that follows every branch that a row has a share in, and decides it."""
    steps, reach = _steps_and_reach(program, conditions)
    tables = [steps, _votes(program), reach, _TOTALS]
    if not program.labels:
        return _with_tables(tables, "SELECT a.raw FROM totals AS a")

    tables.append(f"labels(k, label) AS ({values_clause(enumerate(program.labels))})")
    if program.model.costs is None:
        return _with_tables(tables, _first_label(table="totals", order=_MOST_VOTES_FIRST))

    tables += [_costs(program.model.costs), _LED, _RISKS]
    return _with_tables(tables, _first_label(table="risks", order="a.risk"))


def _steps_and_reach(program: Program, conditions: SqlConditions) -> tuple[str, str]:
    """Return the tables `steps` and `reach`, which together walk a row down the tree.

    `reach` works out the outcome of a test, and looks it up in `steps`. For a known value it is the
    child's number. For a missing one it is a negative number, with a step for each branch.
    """
    steps = []
    outcomes = []
    for test in program.tests:
        attribute = program.attribute(test)
        ways = program.ways(test)
        missing_outcome = -1 - test

        clauses = []
        for way in ways:
            meets = conditions.meets(attribute, way.condition, or_missing=False)
            clauses.append(f"WHEN {meets} THEN {way.child}")
        outcomes.append(f"WHEN {test} THEN CASE {' '.join(clauses)} ELSE {missing_outcome} END")

        steps += [(way.child, way.child, 1.0) for way in ways]
        steps += [(missing_outcome, way.child, way.share) for way in ways if way.share]

    reach_lines = [
        "reach(node, part) AS (SELECT 0, 1e0 UNION ALL SELECT s.child, r.part * s.part",
        "FROM reach AS r JOIN steps AS s ON s.taken = CASE r.node",
        *outcomes,
        "END)",
    ]
    return f"steps(taken, child, part) AS ({values_clause(steps)})", "\n      ".join(reach_lines)


def _votes(program: Program) -> str:
    rows = []
    for leaf, votes in program.votes().items():
        rows += [(leaf, vote.label, vote.raw, vote.smooth) for vote in votes]
    return f"votes(node, k, raw, smooth) AS ({values_clause(rows)})"


def _costs(costs: np.ndarray) -> str:
    rows = [(true, predicted, float(cost)) for (true, predicted), cost in np.ndenumerate(costs)]
    return f"costs(truth, k, cost) AS ({values_clause(rows)})"


def _first_label(table: str, order: str) -> str:
    """Return a query for the label of the class that sorts first. The lower class wins a tie."""
    return (
        f"SELECT l.label FROM labels AS l JOIN {table} AS a ON a.k = l.k "
        f"ORDER BY {order}, a.k LIMIT 1"
    )


def _with_tables(tables: list[str], query: str) -> str:
    """Return a subquery that defines these tables and then runs `query`."""
    definitions = ",\n    ".join(tables)
    return f"  (WITH RECURSIVE\n    {definitions}\n    {query})"
