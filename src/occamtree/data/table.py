"""A data set as the learners see it: a matrix of doubles, and what its columns mean."""

import json
import math
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from occamtree.files import LOADING_ARRAYS, PathLike

EPOCH = datetime(1970, 1, 1)

_SECONDS_PER_DAY = 86_400
# The years 1 to 9999, which are all that a datetime can hold.
_FIRST_SECOND = -62_135_596_800
_LAST_SECOND = 253_402_300_799
_LARGEST_SINGLE = 3e38  # a little short of where single precision overflows


def number_text(value: float) -> str:
    """Return the shortest text that reads back as the same double."""
    number = float(value) + 0.0  # turns -0.0 into 0.0
    return repr(number).removesuffix(".0")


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
        """Whether the cells are positions in `levels`, with or without an order."""
        return self.kind in ("discrete", "ordered")

    @classmethod
    def from_dict(cls, name: Any, kind: Any, levels: Any, zone: Any, precision: Any) -> "Attribute":
        """Build an attribute from the fields of a saved file; raise a ValueError if malformed."""
        attribute = cls(name=name, kind=kind, levels=tuple(levels), zone=zone, precision=precision)
        if not isinstance(levels, list) or not attribute._is_well_formed():
            raise ValueError(f"the attribute {name!r} is malformed")
        return attribute

    def _is_well_formed(self) -> bool:
        texts = [self.name, self.zone or "", *self.levels]
        if not all(isinstance(text, str) for text in texts):
            return False
        if self.precision not in (32, 64, None):
            return False
        if self.discrete:
            return len(set(self.levels)) == len(self.levels)
        return self.kind in ("number", "date", "time") and not self.levels

    def text(self, cell: float) -> str:
        """Return a cell or a threshold as a person reads it.

        A time or a date that no clock or calendar has is shown as its number.
        """
        if math.isnan(cell):
            return "?"
        if self.discrete:
            return self.levels[int(cell)]
        if self.kind == "time" and 0 <= cell < _SECONDS_PER_DAY:
            return _time_text(cell)
        if self.kind == "date" and _FIRST_SECOND <= cell <= _LAST_SECOND:
            return _date_text(cell, self.zone)
        if self.precision == 32 and abs(cell) < _LARGEST_SINGLE:
            return _single_text(cell)
        return number_text(cell)


def _time_text(seconds: float) -> str:
    """Return a time of day, without its seconds if they are zero."""
    moment = EPOCH + timedelta(seconds=seconds)
    return str(moment.time()).removesuffix(":00")


def _date_text(seconds: float, zone: str | None) -> str:
    """Return a date and time in `zone`. Without a zone, midnight is shown as the date alone."""
    moment = EPOCH + timedelta(seconds=seconds)
    if not zone:
        return str(moment).removesuffix(" 00:00:00")
    moment = moment.replace(tzinfo=UTC)
    with suppress(KeyError, ValueError, OverflowError, OSError):  # an unknown zone stays UTC
        moment = moment.astimezone(ZoneInfo(zone))
    return str(moment)


def _single_text(value: float) -> str:
    """Return the shortest text of the largest single-precision number that is not above `value`.

    As a threshold, that number divides single-precision cells just as `value` does.
    """
    single = np.float32(value)
    if float(single) > value:
        single = np.nextafter(single, -np.inf)
    return number_text(float(str(single)))


@dataclass(frozen=True)
class Schema:
    """What the columns of a table and its target are."""

    attributes: tuple[Attribute, ...]
    target: Attribute  # discrete for classification, and then its levels are the classes

    @cached_property
    def all_doubles(self) -> bool:
        """Whether every attribute is a number in double precision, and so needs no encoding."""
        return all(
            attribute.kind == "number" and attribute.precision != 32
            for attribute in self.attributes
        )

    @property
    def task(self) -> str:
        return "classification" if self.target.discrete else "regression"

    @property
    def nominal(self) -> np.ndarray:
        """Which attributes have levels without an order. Trees cut all the others."""
        return np.array([attribute.kind == "discrete" for attribute in self.attributes], bool)

    @property
    def level_counts(self) -> np.ndarray:
        """For each nominal attribute its number of levels, and 0 for the others."""
        counts = [
            len(attribute.levels) if attribute.kind == "discrete" else 0
            for attribute in self.attributes
        ]
        return np.array(counts, np.int64)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Schema":
        """Build a schema from the fields of a saved file; raise a ValueError if malformed."""
        attributes = tuple(Attribute.from_dict(**saved) for saved in fields["attributes"])
        names = {attribute.name for attribute in attributes}
        if len(names) < len(attributes):
            raise ValueError("two attributes have the same name")
        return cls(attributes, target=Attribute.from_dict(**fields["target"]))


@dataclass(frozen=True)
class Table:
    """Rows to learn from or to test on: their cells, their targets, and the schema of both."""

    schema: Schema
    X: np.ndarray  # rows by attributes; NaN is missing
    y: np.ndarray  # positions in the target's levels (int32), or numbers for regression
    groups: np.ndarray | None = None  # rows with one number stay on one side of a split
    sizes: np.ndarray | None = None  # how many rows each stands for, if its weight does not say

    def __len__(self) -> int:
        return len(self.y)

    def columns(self, labelled: bool) -> list[tuple[Attribute, np.ndarray]]:
        """Return each attribute with its cells, and then the target if `labelled`."""
        columns = list(zip(self.schema.attributes, self.X.T, strict=True))
        if labelled:
            columns.append((self.schema.target, self.y.astype(float)))
        return columns

    def take(self, rows: np.ndarray) -> "Table":
        """Return the table of some rows, given by their numbers or as a mask."""
        arrays = {name: array[rows] for name, array in self._arrays().items()}
        return Table(self.schema, **arrays)

    def save(self, path: PathLike) -> None:
        """Write an .npz file, with the schema as JSON so that loading needs no pickle."""
        schema_json = json.dumps(asdict(self.schema))
        np.savez(path, schema=schema_json, **self._arrays())

    @classmethod
    def load(cls, path: PathLike) -> "Table":
        """Read a table that `save` wrote."""
        with LOADING_ARRAYS, np.load(path) as file:
            arrays = dict(file)
        schema_json = arrays.pop("schema").item()
        return cls(Schema.from_dict(json.loads(schema_json)), **arrays)

    def _arrays(self) -> dict[str, Any]:
        """Return the fields that have an entry for each row, by name, but none that is absent."""
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
