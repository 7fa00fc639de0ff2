"""A tree as one SELECT in standard SQL."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import numpy as np

from occamtree.data.table import EPOCH, Attribute
from occamtree.errors import InputError
from occamtree.export.program import Program, Way
from occamtree.models.model import Model
from occamtree.trees.tree import ANY_VALUE, parents

_MICROSECONDS = range(-62_135_596_800 * 10**6, 253_402_300_800 * 10**6)  # of the years 1 to 9999


def render(model: Model, table: str = "data") -> str:
    sql = _Sql(model)
    if not sql.shares_rows:
        return f"SELECT t.*,\n{sql.cases()} AS prediction\nFROM {_name(table)} AS t\n"
    # The subquery could make a database return the rows in another order.
    return (
        f"SELECT t.*, COALESCE(\n{sql.cases()},\n{sql.mixture()}) AS prediction\n"
        f"FROM (SELECT *, ROW_NUMBER() OVER () AS occamtree_row FROM {_name(table)}) AS t\n"
        "ORDER BY t.occamtree_row\n"
    )


class _Sql(Program):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._sizes = sizes = np.ones(model.get_n_nodes(), int)
        for node, parent in reversed(list(enumerate(parents(model.tree)[1:], 1))):
            sizes[parent] += sizes[node]
        self._texts: dict[str, dict[int, list[str]]] = {}
        for attribute, spellings in self.columns():
            for text, level in spellings.items():
                self._texts.setdefault(attribute.name, {}).setdefault(level, []).append(text)

    def cases(self, node: int = 0, indent: str = "  ") -> str:
        """The prediction, or NULL for a row that is shared.

        The largest branch goes on in the same CASE, so nesting grows with the log of the size.
        """
        lines = []
        while not self.wording.is_leaf(node):
            *smaller, largest = sorted(self.ways(node), key=lambda way: self._sizes[way.child])
            if self.is_shared(node):
                lines.append(f"WHEN {self._lacks(node)} THEN NULL")
            for way in smaller:
                below = self.cases(way.child, indent + "  ").lstrip()
                lines.append(f"WHEN {self._meets(node, way)} THEN {below}")
            node = largest.child
        if not lines:
            return indent + _literal(self.prediction(node))
        lines.append(f"ELSE {_literal(self.prediction(node))}")
        return "\n".join([f"{indent}CASE", *(f"{indent}  {x}" for x in lines), f"{indent}END"])

    def mixture(self) -> str:
        """Walk down every branch that a row has a share in, and add up the leaves' votes."""
        steps, keys = [], []
        for node in self.tests:
            ways = self.ways(node)
            known = " ".join(
                f"WHEN {self._meets(node, way, False)} THEN {way.child}" for way in ways
            )
            keys.append(f"WHEN {node} THEN CASE {known} ELSE {-1 - node} END")
            steps += [(way.child, way.child, 1.0) for way in ways]
            steps += [(-1 - node, way.child, way.share) for way in ways if way.share]
        votes = [(leaf, *each) for leaf in self.leaves for each in self.votes(leaf)]
        tables = [
            f"steps(taken, child, part) AS ({_values(steps)})",
            f"votes(node, k, raw, smooth) AS ({_values(votes)})",
            "reach(node, part) AS (SELECT 0, 1e0 UNION ALL SELECT s.child, r.part * s.part\n"
            "      FROM reach AS r JOIN steps AS s ON s.taken = CASE r.node\n      "
            + "\n      ".join([*keys, "END)"]),
            "totals(k, raw, smooth) AS (SELECT v.k, SUM(r.part * v.raw), SUM(r.part * v.smooth)\n"
            "      FROM reach AS r JOIN votes AS v ON v.node = r.node GROUP BY v.k)",
        ]
        if not self.labels:
            return _with(tables, "SELECT a.raw FROM totals AS a")
        tables.append(f"labels(k, label) AS ({_values(enumerate(self.labels))})")
        labelled = (
            "SELECT l.label FROM labels AS l JOIN {0} AS a ON a.k = l.k ORDER BY {1}, a.k LIMIT 1"
        )
        if self.model.costs is None:
            return _with(tables, labelled.format("totals", "ROUND(1e9 * a.raw) DESC"))
        costs = [(*pair, float(cost)) for pair, cost in np.ndenumerate(self.model.costs)]
        tables += [
            f"costs(truth, k, cost) AS ({_values(costs)})",
            # The likeliest class by frequency stays the likeliest, as in `predict_proba`.
            "led(k, p) AS (SELECT a.k,\n"
            "      CASE ROW_NUMBER() OVER (ORDER BY ROUND(1e9 * a.raw) DESC, a.k)\n"
            "      WHEN 1 THEN MAX(a.smooth) OVER () ELSE a.smooth END FROM totals AS a)",
            "risks(k, risk) AS (SELECT c.k, SUM(a.p * c.cost)\n"
            "      FROM led AS a JOIN costs AS c ON c.truth = a.k GROUP BY c.k)",
        ]
        return _with(tables, labelled.format("risks", "a.risk"))

    def _meets(self, node: int, way: Way, with_missing: bool = True) -> str:
        attribute, own = self.attribute(node), way.condition
        column, takes_missing = f"t.{_name(attribute.name)}", with_missing and way.share == 1
        if not attribute.discrete:
            test = _compared(attribute, column, own.low, own.high)
            return f"{test} OR {column} IS NULL" if takes_missing else test
        levels = own.levels
        if own.negated != takes_missing:
            levels = frozenset(range(len(attribute.levels))) - levels
        return self._among(attribute, levels, takes_missing)

    def _lacks(self, node: int) -> str:
        if (attribute := self.attribute(node)).discrete:
            return self._among(attribute, range(len(attribute.levels)), negated=True)
        return f"t.{_name(attribute.name)} IS NULL"

    def _among(self, attribute: Attribute, levels: Iterable[int], negated: bool) -> str:
        """With `negated`, a missing or unseen value passes too."""
        texts = (text for level in sorted(levels) for text in self._texts[attribute.name][level])
        if not (listed := ", ".join(map(_literal, texts))):
            return _literal(negated)
        test = f"CAST(t.{_name(attribute.name)} AS TEXT) IN ({listed})"
        return f"({test}) IS NOT TRUE" if negated else test


def _compared(attribute: Attribute, column: str, low: float, high: float) -> str:
    above, bound = low > -np.inf, low if low > -np.inf else high
    if bound >= ANY_VALUE:
        return "FALSE" if above else f"{column} IS NOT NULL"
    if attribute.kind == "number":
        return f"{column} {'>' if above else '<='} {_number(bound)}"
    # Against the next microsecond, so that text sorts rightly however many digits it has.
    ticks = round(bound * 1e6)
    ticks = min(max(ticks + (ticks / 1e6 <= bound), _MICROSECONDS[0]), _MICROSECONDS[-1])
    moment = (EPOCH + timedelta(microseconds=ticks)).isoformat(" ", "microseconds")
    if attribute.zone:
        moment += "+00:00"
    else:
        column = f"REPLACE(CAST({column} AS TEXT), 'T', ' ')"
    moment = moment.partition(" ")[2] if attribute.kind == "time" else moment
    return f"{column} {'>=' if above else '<'} '{moment}'"


def _with(tables: list[str], query: str) -> str:
    return "  (WITH RECURSIVE\n    " + ",\n    ".join(tables) + f"\n    {query})"


def _values(rows: Iterable[tuple]) -> str:
    return "VALUES " + ", ".join(f"({', '.join(map(_literal, row))})" for row in rows)


def _number(value: float) -> str:
    """A long number gets an exponent, which makes it a double and not a decimal."""
    text = repr(value).removesuffix(".0")
    return text if len(text) <= 12 or "e" in text else f"{text}e0"


def _literal(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value) + "e0" * ("e" not in repr(value))
    return str(value) if isinstance(value, int) else _quoted(str(value), "'")


def _name(name: str) -> str:
    return _quoted(name, '"')


def _quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {text!r}")
    return mark + text.replace(mark, 2 * mark) + mark
