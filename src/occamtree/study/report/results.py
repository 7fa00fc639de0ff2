"""A study's result files, read back for the report."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from occamtree.study.files import read_json
from occamtree.study.result_files import read_result
from occamtree.study.statistics import holm
from occamtree.study.verdicts import TEST, as_verdicts, in_collections

_PAPER_PROTOCOL = {
    "missing": "drop",
    "encoding": "c45",
    "train_fraction": 0.8,
    "folds": 0,
    "splitter": "paper",
    "max_rows": None,
}
_PAPER_TREE = {"estimator": "C45Classifier", "prune": False}
_PAPER_MODELS = {"c45": _PAPER_TREE, "c45x": _PAPER_TREE | {"graft": "c45x"}}


@dataclass
class Results:
    tables: dict[str, pd.DataFrame]  # by file stem
    about: dict[str, dict]  # by data set: what `clean` found, and the catalogue's remarks
    published: pd.DataFrame  # by data set and model, where the protocol is the paper's
    settings: dict[str, Any]
    questions: dict[str, dict]

    @classmethod
    def read(
        cls,
        tables: list[str],
        about: list[str],
        remarks: dict,
        published: str,
        settings: dict,
        questions: dict,
    ) -> "Results":
        theirs, variants = read_result(io.StringIO(published)), [*remarks, *settings["learners"]]
        comparable = [name for name in remarks if _follows_paper(settings, name)]
        return cls(
            {Path(path).stem: read_result(path, variants) for path in tables},
            {
                name: read_json(path) | remarks[name]
                for name, path in zip(remarks, about, strict=True)
            },
            theirs[theirs.dataset.isin(comparable)].set_index(["dataset", "model"]),
            settings,
            questions,
        )

    @cached_property
    def means(self) -> dict[tuple[str, str, str], Any]:
        rows = self.tables["summary"].itertuples()
        return {(row.dataset, row.model, row.metric): row for row in rows}

    @cached_property
    def verdicts(self) -> list[pd.DataFrame]:
        """The rows of each comparison and measure."""
        groups = in_collections(self.tables["occam"], self.questions).groupby(TEST, sort=False)
        return [rows for _, rows in groups]

    @property
    def headline(self) -> pd.DataFrame:
        """The first comparison under the first measure, for each data set that has it."""
        return self.verdicts[0] if self.verdicts else self.tables["occam"]

    @cached_property
    def per_dataset(self) -> pd.DataFrame:
        """The tests on single data sets, with the `collection` and `family` of each."""
        pool = self.tables.get("pool")
        rows = self.tables["occam"] if pool is None else as_verdicts(pool)
        return in_collections(rows, self.questions)

    @cached_property
    def tests(self) -> pd.DataFrame:
        """The tests across data sets. Where there is one data set, its own test stands in."""
        alone = self.per_dataset.drop_duplicates(TEST, keep=False).set_index(TEST)
        tests = self.tables["across"].set_index(TEST)
        for column in "p_value", "vote_low", "vote_high":
            tests[column] = alone[column].reindex(tests.index).fillna(tests[column]).astype(float)
        return tests.assign(p_holm=holm(tests.p_value.to_numpy())).reset_index()


def _follows_paper(settings: dict[str, Any], dataset: str) -> bool:
    entry = settings["datasets"][dataset]
    learners = {name: settings["learners"][name] for name in entry["models"]}
    same = _PAPER_PROTOCOL.items() <= entry.items() and _PAPER_MODELS.items() <= learners.items()
    return same and settings["compressor"] == "compress"
