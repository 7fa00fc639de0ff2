"""A study's result files, read back for the report."""

import csv
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

Row = dict[str, Any]

_NAMES = {"dataset", "model", "metric", "baseline", "candidate", "measure", "method", "partition"}
_K_TOLERANCE = 0.03
PUBLISHED_METRICS = ("train_error", "test_error", "nodes", "blocks", "k_complexity")


@dataclass
class Results:
    tables: dict[str, list[Row]]  # by file stem
    about: dict[str, Row]  # by data set
    published: dict[
        tuple[str, str], Row
    ]  # by data set and model, where the protocol is the paper's
    settings: Row

    @classmethod
    def read(
        cls, tables: list[Path], about: list[Path], published: str, settings: Row
    ) -> "Results":
        datasets = settings["datasets"]
        return cls(
            {path.stem: _rows(path.read_text("utf-8").splitlines()) for path in tables},
            {path.parent.name: json.loads(path.read_bytes()) for path in about},
            {
                (row["dataset"], row["model"]): row
                for row in _rows(published.splitlines())
                if datasets.get(row["dataset"], {}).get("follows_paper")
            },
            settings,
        )

    @cached_property
    def means(self) -> dict[tuple[str, str, str], Row]:
        return {
            (row["dataset"], row["model"], row["metric"]): row for row in self.tables["summary"]
        }

    @cached_property
    def verdicts(self) -> dict[tuple[str, str, str], list[Row]]:
        """By baseline, candidate and measure."""
        return grouped(self.tables["occam"], "baseline", "candidate", "measure")

    @property
    def headline(self) -> list[Row]:
        """The first comparison under the first measure, for each data set that has it."""
        return next(iter(self.verdicts.values()), [])

    def error_metric(self, verdict: Row) -> str:
        """The name of the test error on a verdict's data set."""
        classifies = (verdict["dataset"], verdict["baseline"], "test_error") in self.means
        return "test_error" if classifies else "test_rmse"

    def reproduces(self, dataset: str, model: str, metric: str) -> bool:
        """Within half a per-split standard deviation of the published mean; for K, within 3%."""
        ours, theirs = self.means[dataset, model, metric], self.published[dataset, model][metric]
        allowed = _K_TOLERANCE * theirs if metric == "k_complexity" else ours["sd"] / 2
        return abs(ours["mean"] - theirs) <= allowed

    def share_reproduces(self, verdict: Row, count: str) -> bool | None:
        """The same rule for a share of splits; None where nothing was published."""
        theirs = self.published.get((verdict["dataset"], verdict["candidate"]))
        if not theirs or (verdict["baseline"], verdict["measure"]) != ("c45", "k_complexity"):
            return None
        share = verdict[count] / verdict["splits"]
        return abs(share - theirs[count] / 100) <= math.sqrt(share * (1 - share)) / 2


def grouped(rows: Iterable[Row], *keys: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        key = tuple(row[each] for each in keys)
        groups.setdefault(key if len(keys) > 1 else key[0], []).append(row)
    return groups


def total(rows: Iterable[Row], column: str) -> float:
    return sum(row[column] for row in rows)


def _rows(lines: list[str]) -> list[Row]:
    return [
        {name: cell if name in _NAMES else float(cell or "nan") for name, cell in row.items()}
        for row in csv.DictReader(lines)
    ]
