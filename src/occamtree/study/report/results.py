"""A study's result files, read back for the report."""

import io
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from occamtree.study.files import read_json

PUBLISHED_METRICS = ("train_error", "test_error", "nodes", "blocks", "k_complexity")
_NAMES = ("dataset", "model", "baseline", "candidate", "partition")  # text, even if 007 or NA
_K_TOLERANCE = 0.03
_PAPER_PROTOCOL = {
    "missing": "drop",
    "encoding": "c45",
    "train_fraction": 0.8,
    "folds": 0,
    "splitter": "paper",
}
_PAPER_TREE = {"estimator": "C45Classifier", "prune": False}
_PAPER_MODELS = {"c45": _PAPER_TREE, "c45x": _PAPER_TREE | {"graft": "c45x"}}


@dataclass
class Results:
    tables: dict[str, pd.DataFrame]  # by file stem
    about: dict[str, dict]  # by data set: what `clean` found, and the catalogue's remarks
    published: pd.DataFrame  # by data set and model, where the protocol is the paper's
    settings: dict[str, Any]

    @classmethod
    def read(
        cls, tables: list[str], about: list[str], remarks: dict, published: str, settings: dict
    ) -> "Results":
        theirs = _read(io.StringIO(published))
        comparable = [name for name in remarks if _follows_paper(settings, name)]
        return cls(
            {Path(path).stem: _read(path) for path in tables},
            {
                name: read_json(path) | remarks[name]
                for name, path in zip(remarks, about, strict=True)
            },
            theirs[theirs.dataset.isin(comparable)].set_index(["dataset", "model"]),
            settings,
        )

    @cached_property
    def means(self) -> dict[tuple[str, str, str], Any]:
        rows = self.tables["summary"].itertuples()
        return {(row.dataset, row.model, row.metric): row for row in rows}

    @cached_property
    def verdicts(self) -> list[pd.DataFrame]:
        """The rows of each comparison and measure."""
        groups = self.tables["occam"].groupby(["baseline", "candidate", "measure"], sort=False)
        return [rows for _, rows in groups]

    @property
    def headline(self) -> pd.DataFrame:
        """The first comparison under the first measure, for each data set that has it."""
        return self.verdicts[0] if self.verdicts else self.tables["occam"]

    def reproduces(self, dataset: str, model: str, metric: str) -> bool:
        """Within half a per-split standard deviation of the published mean; for K, within 3%."""
        ours, theirs = (
            self.means[dataset, model, metric],
            self.published.at[(dataset, model), metric],
        )
        allowed = _K_TOLERANCE * theirs if metric == "k_complexity" else ours.sd / 2
        return bool(abs(ours.mean - theirs) <= allowed)

    def published_share(self, verdict: Any, count: str) -> tuple[float, bool] | None:
        """The published percentage of splits, if any, and whether ours is as near to it."""
        key, compared = (verdict.dataset, verdict.candidate), (verdict.baseline, verdict.measure)
        if compared != ("c45", "k_complexity") or key not in self.published.get(count, {}):
            return None
        ours, theirs = getattr(verdict, count) / verdict.splits, self.published.at[key, count]
        return theirs, bool(abs(ours - theirs / 100) <= math.sqrt(ours * (1 - ours)) / 2)


def _follows_paper(settings: dict[str, Any], dataset: str) -> bool:
    entry = settings["datasets"][dataset]
    learners = {name: settings["learners"][name] for name in entry["models"]}
    same = _PAPER_PROTOCOL.items() <= entry.items() and _PAPER_MODELS.items() <= learners.items()
    return same and settings["compressor"] == "compress"


def _read(file: Any) -> pd.DataFrame:
    return pd.read_csv(file, converters=dict.fromkeys(_NAMES, str), float_precision="round_trip")
