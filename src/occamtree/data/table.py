"""A data set as the learners see it: a matrix of doubles, and what its columns mean."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal

import numpy as np

from occamtree.files import PathLike

EPOCH = datetime(1970, 1, 1)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same double."""
    return repr(float(value) + 0.0).removesuffix(".0")


@dataclass(frozen=True)
class Attribute:
    """A column. Its cells are numbers, seconds since 1970, or positions in `levels`."""

    name: str
    kind: Literal["number", "date", "discrete"] = "number"
    levels: tuple[str, ...] = ()

    @property
    def discrete(self) -> bool:
        return self.kind == "discrete"

    def text(self, cell: float) -> str:
        """A cell as a person reads it."""
        if cell != cell:
            return "?"
        if self.discrete:
            return self.levels[int(cell)]
        if self.kind == "date":
            return str(EPOCH + timedelta(seconds=cell)).removesuffix(" 00:00:00")
        return number_text(cell)


@dataclass(frozen=True)
class Schema:
    attributes: tuple[Attribute, ...]
    target: Attribute  # discrete for classification, and then its levels are the classes

    @property
    def level_counts(self) -> np.ndarray:
        """For each attribute its number of levels, or -1 if it is continuous."""
        return np.array([len(a.levels) if a.discrete else -1 for a in self.attributes], np.int64)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Schema":
        *attributes, target = (
            Attribute(a["name"], a["kind"], tuple(a["levels"]))
            for a in [*fields["attributes"], fields["target"]]
        )
        return cls(tuple(attributes), target)


@dataclass(frozen=True)
class Table:
    schema: Schema
    X: np.ndarray  # rows by attributes; NaN is missing
    y: np.ndarray  # positions in the target's levels (int32), or numbers for regression

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Table":
        return replace(self, X=self.X[rows], y=self.y[rows])

    def save(self, path: PathLike) -> None:
        np.savez(path, X=self.X, y=self.y, schema=json.dumps(asdict(self.schema)))

    @classmethod
    def load(cls, path: PathLike) -> "Table":
        with np.load(path) as file:
            return cls(Schema.from_dict(json.loads(file["schema"].item())), file["X"], file["y"])
