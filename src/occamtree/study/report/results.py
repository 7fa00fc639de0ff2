"""A study's result files, read back for the report."""

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from occamtree.study.files import read_json
from occamtree.study.report import titles
from occamtree.study.report.outline import published_datasets
from occamtree.study.report.phrases import counted
from occamtree.study.result_files import read_result
from occamtree.study.statistics import holm
from occamtree.study.verdicts import TEST, as_verdicts, by_family, in_collections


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
        comparable = published_datasets(settings, published)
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
    def models(self) -> dict[str, str]:
        """Their titles."""
        return titles.model_titles(self.settings["learners"])

    @cached_property
    def datasets(self) -> dict[str, str]:
        return titles.dataset_titles(self.about, self.questions)

    @cached_property
    def errors(self) -> list[tuple[str, str, pd.DataFrame]]:
        """Test errors that can be averaged: their source, their unit, and a row a family."""
        rows = self.tables["summary"].query("metric in ['test_error', 'test_rmse']")
        rows, found = in_collections(rows, self.questions), []
        models = rows.groupby("dataset").model.transform(" ".join)
        scale = rows.dataset.where(rows.metric == "test_rmse", "%")  # RMSEs do not share one
        for (unit, _, collection), own in rows.groupby([scale, models, "collection"], sort=False):
            means, alone = by_family(own, "model", "mean"), own.dataset.nunique() == 1
            where = self.datasets[own.dataset.iloc[0]] if alone else counted(len(means), "data set")
            where += f" ({titles.collection_title(collection)})" * bool(collection)
            found.append((where, "error (%)" if unit == "%" else "RMSE", means))
        return found

    def error(self, dataset: str, model: str) -> Any:
        """Its row of the summary for the test error or RMSE."""
        return (
            self.means.get((dataset, model, "test_error"))
            or self.means[dataset, model, "test_rmse"]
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
