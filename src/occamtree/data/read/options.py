"""What the caller says about a file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from occamtree.errors import InputError


@dataclass(frozen=True)
class Options:
    """The keywords of `read_table`."""

    names: tuple[str, ...] | None = None
    discrete: tuple[str, ...] = ()
    continuous: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    only: tuple[str, ...] | None = None
    header_rows: int | None = None
    missing_values: tuple[str, ...] = ()
    sheet: str | int | None = None
    date_format: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}")
        if (
            not (self.header_rows is None or type(self.header_rows) is int)
            or (self.header_rows or 0) < 0
        ):
            raise InputError(f"header_rows must be a whole number from 0, not {self.header_rows!r}")
        if self.names == ():
            raise InputError("names is empty; give a name for each column, or leave it out")


def as_texts(values: Iterable[object] | None) -> tuple[str, ...]:
    """A list option as text; a lone value counts as a list of one."""
    if isinstance(values, str | int | float):
        return (str(values),)
    return () if values is None else tuple(str(value) for value in values)


def as_spellings(spellings: object) -> dict[str, dict[str, str]]:
    """The entries that are well formed. They may come from a model file that was edited."""
    if not isinstance(spellings, Mapping):
        return {}
    return {
        str(name): {key: value for key, value in entry.items() if isinstance(value, str)}
        for name, entry in spellings.items()
        if isinstance(entry, Mapping)
    }
