"""A data set as the learners see it: a matrix of doubles, and what its columns mean."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from occamtree.files import LOADING_ARRAYS, PathLike

EPOCH = datetime(1970, 1, 1)
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799  # of the years 1 to 9999


def number_text(value: float) -> str:
    """The shortest text that reads back as the same double."""
    return repr(float(value) + 0.0).removesuffix(".0")


@dataclass(frozen=True)
class Attribute:
    """A column, and what its cells mean.

    kind       cell
    number     the number
    date       seconds since 1970
    time       seconds since midnight
    ordered    a position in `levels`, whose order counts
    discrete   a position in `levels`
    """

    name: str
    kind: str = "number"
    levels: tuple[str, ...] = ()
    zone: str | None = ""  # of dates; empty if they have none, None if that was not recorded
    precision: int | None = 64  # of numbers, in bits; None if that was not recorded

    @property
    def discrete(self) -> bool:
        return self.kind in ("discrete", "ordered")

    @classmethod
    def from_dict(cls, name: Any, kind: Any, levels: Any, zone: Any, precision: Any) -> "Attribute":
        attribute = cls(name, kind, tuple(levels), zone, precision)
        texts = isinstance(levels, list) and all(
            isinstance(x, str) for x in [name, zone or "", *levels]
        )
        known = attribute.discrete or (kind in ("number", "date", "time") and not levels)
        if not (
            texts and known and precision in (32, 64, None) and len(set(levels)) == len(levels)
        ):
            raise ValueError(f"the attribute {name!r} is malformed")
        return attribute

    def text(self, cell: float) -> str:
        """A cell or a threshold as a person reads it."""
        if cell != cell:
            return "?"
        if self.discrete:
            return self.levels[int(cell)]
        if self.kind == "time" and 0 <= cell < 86_400:
            return str((EPOCH + timedelta(seconds=cell)).time()).removesuffix(":00")
        if self.kind == "date" and _FIRST_SECOND <= cell <= _LAST_SECOND:
            moment = EPOCH + timedelta(seconds=cell)
            return (
                _in_zone(moment, self.zone) if self.zone else str(moment).removesuffix(" 00:00:00")
            )
        if self.precision == 32 and abs(cell) < 3e38:
            single = np.float32(cell)
            cell = float(str(single if float(single) <= cell else np.nextafter(single, -np.inf)))
        return number_text(cell)


def _in_zone(moment: datetime, zone: str) -> str:
    moment = moment.replace(tzinfo=UTC)
    with suppress(KeyError, ValueError, OverflowError, OSError):  # a zone that is unknown here
        moment = moment.astimezone(ZoneInfo(zone))
    return str(moment)


@dataclass(frozen=True)
class Schema:
    attributes: tuple[Attribute, ...]
    target: Attribute  # discrete for classification, and then its levels are the classes

    @cached_property
    def all_doubles(self) -> bool:
        return all(each.kind == "number" and each.precision != 32 for each in self.attributes)

    @property
    def task(self) -> str:
        return "classification" if self.target.discrete else "regression"

    @property
    def nominal(self) -> np.ndarray:
        """Which attributes have levels without an order. Trees cut all the others."""
        return np.array([each.kind == "discrete" for each in self.attributes], bool)

    @property
    def level_counts(self) -> np.ndarray:
        """For each nominal attribute its number of levels, and 0 for the others."""
        return np.array([len(each.levels) for each in self.attributes], np.int64) * self.nominal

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
    groups: np.ndarray | None = None  # rows with one number stay on one side of a split
    sizes: np.ndarray | None = None  # how many rows each stands for, if its weight does not say

    def __len__(self) -> int:
        return len(self.y)

    def columns(self, labelled: bool) -> list[tuple[Attribute, np.ndarray]]:
        """Each attribute with its cells, and then the target if `labelled`."""
        target = [(self.schema.target, self.y.astype(float))] if labelled else []
        return [*zip(self.schema.attributes, self.X.T, strict=True), *target]

    def take(self, rows: np.ndarray) -> "Table":
        return Table(self.schema, **{name: array[rows] for name, array in self._arrays().items()})

    def save(self, path: PathLike) -> None:
        np.savez(path, schema=json.dumps(asdict(self.schema)), **self._arrays())

    @classmethod
    def load(cls, path: PathLike) -> "Table":
        with LOADING_ARRAYS, np.load(path) as file:
            arrays = dict(file)
        return cls(Schema.from_dict(json.loads(arrays.pop("schema").item())), **arrays)

    def _arrays(self) -> dict[str, Any]:
        return {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
