"""What the caller says about a file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from occamtree.errors import InputError


@dataclass(frozen=True)
class Options:
    """The keywords of `read_table`, which describes them."""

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
        if self.header_rows is not None and not _is_count(self.header_rows):
            raise InputError(f"header_rows must be a whole number from 0, not {self.header_rows!r}")
        if self.names == ():
            raise InputError("names is empty; give a name for each column, or leave it out")

    def requested_columns(self) -> set[str]:
        """Return the columns that the caller selects or gives a kind to."""
        return {*(self.only or ()), *self.discrete, *self.continuous, *self.dates}


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0  # `isinstance` would let True pass


def as_texts(values: Iterable[object] | None) -> tuple[str, ...]:
    """Return a list option as a tuple of text. A lone value counts as a list of one."""
    if values is None:
        return ()
    if isinstance(values, str | int | float):
        return (str(values),)
    return tuple(str(value) for value in values)


def as_spellings(spellings: object) -> dict[str, dict[str, str]]:
    """Return the well-formed entries of `spellings`, which may come from an edited model file."""
    if not isinstance(spellings, Mapping):
        return {}
    well_formed = {}
    for name, entry in spellings.items():
        if isinstance(entry, Mapping):
            well_formed[str(name)] = {
                key: value for key, value in entry.items() if isinstance(value, str)
            }
    return well_formed
