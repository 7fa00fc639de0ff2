"""Read Parquet, keeping the stored types where a table can hold them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from occamtree.data.read.dates import DATETIME_DTYPE
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, check_size
from occamtree.errors import InputError
from occamtree.limits import check_limit

_ROW_LABELS_PREFIX = "__index_level_"  # of the columns in which pandas stores an unnamed index
_NOT_A_TIME = np.iinfo(np.int64).min  # how pandas stores a missing period

# pandas 2.2 renamed the frequencies of periods, and older files still have the old letters.
_RENAMED_FREQUENCIES = {"A": "Y", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns"}
_FREQUENCY_LETTER = re.compile(r"(?<![A-Za-z-])[A-Z]\b")  # the A of 2A-JAN, but not its N


def read(path: Path, options: Options) -> RawTable:
    """Read a Parquet file. It declares all that the `options` could say about its layout."""
    try:
        schema, table = _load(path)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from error
    columns = [
        _as_column(field, cells, path)
        for field, cells in zip(schema, table.columns, strict=True)
        if not field.name.startswith(_ROW_LABELS_PREFIX)
    ]
    return RawTable(place=str(path), columns=columns, locate=lambda row: f"{path} row {row + 1}")


def _load(path: Path) -> tuple[pa.Schema, pa.Table]:
    """Return the schema that the file declares, and its cells, once its size has been checked.

    The table's own schema differs, because it has all text as dictionaries. That way a long text
    that is repeated stays as small as it is in the file.
    """
    metadata = pyarrow.parquet.read_metadata(path)
    check_size(metadata.num_rows, metadata.num_columns, path)
    row_groups = (metadata.row_group(index) for index in range(metadata.num_row_groups))
    check_limit("bytes", sum(group.total_byte_size for group in row_groups), path)

    schema = metadata.schema.to_arrow_schema()
    with pyarrow.parquet.ParquetFile(
        path,
        read_dictionary=[field.name for field in schema if _is_text(field.type)],
        coerce_int96_timestamp_unit="us",  # in nanoseconds, Spark's 9999-12-31 would overflow
    ) as file:
        table = file.read()
    table.validate(full=True)
    return schema, table


def _is_text(stored_type: pa.DataType) -> bool:
    return stored_type in (pa.string(), pa.large_string(), pa.string_view())


def _as_column(field: pa.Field, cells: pa.ChunkedArray, path: Path) -> Column:
    """Return a stored column as text, numbers or times, which is what the typing step takes."""
    name = field.name
    stored_type = field.type

    frequency = _period_frequency(field)
    if frequency:
        try:
            return Column(name, _period_starts(cells, frequency), decimal=".")
        except ValueError as error:
            raise InputError(f"{path}: column {name!r} has unreadable periods: {error}") from None
    if _is_text(stored_type):
        return Column(name, cells)
    if pa.types.is_dictionary(stored_type) and _is_text(stored_type.value_type):
        if not stored_type.ordered:
            return Column(name, cells, kind="discrete")
        levels = cells.combine_chunks().dictionary.to_pylist()
        return Column(name, cells, kind="discrete", levels=levels, ordered=True)
    if pa.types.is_boolean(stored_type) or pa.types.is_null(stored_type):
        return Column(name, cells.cast(pa.string()))
    if pa.types.is_decimal(stored_type):  # by way of text, which rounds correctly
        return Column(name, cells.cast(pa.string()), kind="continuous", decimal=".")
    if pa.types.is_duration(stored_type):
        seconds = cells.to_pandas().dt.total_seconds()
        return Column(name, pa.chunked_array([seconds]), decimal=".")
    return Column(name, cells, decimal=".")


def _period_frequency(field: pa.Field) -> str | None:
    """Return the frequency of a column of pandas' periods, or None for any other column.

    Arrow gives periods a type of their own only once pandas has registered it. Until then, they
    are integers with a remark in the field's metadata.
    """
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return field.type.freq
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    return None


def _period_starts(cells: pa.ChunkedArray, frequency: str) -> pa.ChunkedArray:
    """Return the first moment of each period. Periods are stored as counts from 1970."""
    stored = cells.combine_chunks()
    if isinstance(stored, pa.ExtensionArray):
        stored = stored.storage
    ordinals = stored.fill_null(_NOT_A_TIME).to_numpy()
    periods = pd.PeriodIndex.from_ordinals(ordinals, freq=_current_frequency_name(frequency))
    starts = periods.asfreq("us", how="start").asi8.view(DATETIME_DTYPE)
    return pa.chunked_array([pa.array(starts, from_pandas=True)])


def _current_frequency_name(frequency: str) -> str:
    def renamed(match: re.Match[str]) -> str:
        letter = match[0]
        return _RENAMED_FREQUENCIES.get(letter, letter)

    return _FREQUENCY_LETTER.sub(renamed, frequency)
