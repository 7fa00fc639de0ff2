"""A data set as the learners see it: a matrix of doubles, and what its columns mean."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal

import numpy as np

from occamtree.files import PathLike

EPOCH = datetime(1970, 1, 1)
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799  # of the years 1 to 9999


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

    @classmethod
    def from_dict(cls, name: Any, kind: Any, levels: Any) -> "Attribute":
        texts = isinstance(levels, list) and all(isinstance(each, str) for each in [name, *levels])
        known = kind == "discrete" or (kind in ("number", "date") and not levels)
        if not (texts and known and len(set(levels)) == len(levels)):
            raise ValueError(f"the attribute {name!r} is malformed")
        return cls(name, kind, tuple(levels))

    def text(self, cell: float) -> str:
        """A cell as a person reads it."""
        if cell != cell:
            return "?"
        if self.discrete:
            return self.levels[int(cell)]
        if self.kind == "date" and _FIRST_SECOND <= cell <= _LAST_SECOND:
            return str(EPOCH + timedelta(seconds=cell)).removesuffix(" 00:00:00")
        return number_text(cell)


@dataclass(frozen=True)
class Schema:
    attributes: tuple[Attribute, ...]
    target: Attribute  # discrete for classification, and then its levels are the classes

    @cached_property
    def all_numbers(self) -> bool:
        return all(attribute.kind == "number" for attribute in self.attributes)

    @property
    def task(self) -> str:
        return "classification" if self.target.discrete else "regression"

    @property
    def level_counts(self) -> np.ndarray:
        """For each attribute its number of levels, or -1 if it is continuous."""
        return np.array([len(a.levels) if a.discrete else -1 for a in self.attributes], np.int64)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Schema":
        attributes = tuple(Attribute.from_dict(**each) for each in fields["attributes"])
        if len({attribute.name for attribute in attributes}) < len(attributes):
            raise ValueError("two attributes have the same name")
        return cls(attributes, Attribute.from_dict(**fields["target"]))


@dataclass(frozen=True)
class Table:
    schema: Schema
    X: np.ndarray  # rows by attributes; NaN is missing
    y: np.ndarray  # positions in the target's levels (int32), or numbers for regression

    def __len__(self) -> int:
        return len(self.y)

    def columns(self, labelled: bool) -> list[tuple[Attribute, np.ndarray]]:
        """Each attribute with its cells, and then the target if `labelled`."""
        target = [(self.schema.target, self.y.astype(float))] if labelled else []
        return [*zip(self.schema.attributes, self.X.T, strict=True), *target]

    def take(self, rows: np.ndarray) -> "Table":
        return replace(self, X=self.X[rows], y=self.y[rows])

    def save(self, path: PathLike) -> None:
        np.savez(path, X=self.X, y=self.y, schema=json.dumps(asdict(self.schema)))

    @classmethod
    def load(cls, path: PathLike) -> "Table":
        with np.load(path) as file:
            return cls(Schema.from_dict(json.loads(file["schema"].item())), file["X"], file["y"])
