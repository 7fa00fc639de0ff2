"""What the caller says about a file."""

from collections.abc import Iterable
from dataclasses import dataclass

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
    missing_values: tuple[str, ...] = ()
    sheet: str | int | None = None
    date_format: str | None = None
    decimal: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}")
        if self.names == ():
            raise InputError("names is empty; give a name for each column, or leave it out")


def as_texts(values: Iterable[object] | None) -> tuple[str, ...]:
    """A list option as text; a lone value counts as a list of one."""
    if isinstance(values, str | int | float):
        return (str(values),)
    return () if values is None else tuple(str(value) for value in values)
