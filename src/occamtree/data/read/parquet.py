"""Parquet."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from occamtree.data.read.dates import UNIT
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, check_size
from occamtree.errors import InputError
from occamtree.limits import check_limit

# How pandas before 2.2 named the frequencies of periods.
_OLD_FREQUENCIES = {"A": "Y", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns"}


def read(path: Path, options: Options) -> RawTable:
    try:
        about = pyarrow.parquet.read_metadata(path)
        check_size(about.num_rows, about.num_columns, path)
        groups = map(about.row_group, range(about.num_row_groups))
        check_limit("bytes", sum(group.total_byte_size for group in groups), path)
        schema = about.schema.to_arrow_schema()
        # As dictionaries, a long text that is repeated stays as small as it is in the file.
        texts = [field.name for field in schema if _is_text(field.type)]
        # In nanoseconds, Spark's 9999-12-31 would overflow.
        with pyarrow.parquet.ParquetFile(
            path, read_dictionary=texts, coerce_int96_timestamp_unit="us"
        ) as file:
            table = file.read()
        table.validate(full=True)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from error
    columns = [
        _column(field, cells, path)
        for field, cells in zip(schema, table.columns, strict=True)
        if not field.name.startswith("__index_level_")  # pandas' unnamed row labels
    ]
    return RawTable(str(path), columns, lambda row: f"{path} row {row + 1}")


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _column(field: pa.Field, cells: pa.ChunkedArray, path: Path) -> Column:
    kind = field.type
    if frequency := _period_frequency(field):
        try:
            return Column(field.name, _period_starts(cells, frequency), decimal=".")
        except ValueError as error:
            raise InputError(
                f"{path}: column {field.name!r} has unreadable periods: {error}"
            ) from None
    if _is_text(kind):
        return Column(field.name, cells)
    if pa.types.is_dictionary(kind) and _is_text(kind.value_type):
        levels = cells.combine_chunks().dictionary.to_pylist() if kind.ordered else None
        return Column(field.name, cells, "discrete", levels, ordered=kind.ordered)
    if pa.types.is_boolean(kind) or pa.types.is_null(kind):
        return Column(field.name, cells.cast(pa.string()))
    if pa.types.is_decimal(kind):  # by way of text, which rounds correctly
        return Column(field.name, cells.cast(pa.string()), "continuous", decimal=".")
    if pa.types.is_duration(kind):
        return Column(
            field.name, pa.chunked_array([cells.to_pandas().dt.total_seconds()]), decimal="."
        )
    return Column(field.name, cells, decimal=".")


def _period_frequency(field: pa.Field) -> str | None:
    """Arrow gives pandas' periods a type of their own only once pandas has registered it."""
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return field.type.freq
    about = field.metadata or {}
    if about.get(b"ARROW:extension:name") == b"pandas.period":
        return json.loads(about[b"ARROW:extension:metadata"])["freq"]
    return None


def _period_starts(cells: pa.ChunkedArray, frequency: str) -> pa.ChunkedArray:
    frequency = re.sub(
        r"(?<![A-Za-z-])[A-Z]\b", lambda old: _OLD_FREQUENCIES.get(old[0], old[0]), frequency
    )
    stored = cells.combine_chunks()
    ordinals = getattr(stored, "storage", stored).fill_null(np.iinfo(np.int64).min).to_numpy()
    periods = pd.PeriodIndex.from_ordinals(ordinals, freq=frequency).asfreq("us", how="start")
    return pa.chunked_array([pa.array(periods.asi8.view(UNIT), from_pandas=True)])
