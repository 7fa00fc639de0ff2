"""Parquet."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, check_size
from occamtree.errors import InputError
from occamtree.limits import check_limit


def read(path: Path, options: Options) -> RawTable:
    try:
        about = pyarrow.parquet.read_metadata(path)
        check_size(about.num_rows, about.num_columns, path)
        groups = map(about.row_group, range(about.num_row_groups))
        check_limit("bytes", sum(group.total_byte_size for group in groups), path)
        schema = about.schema.to_arrow_schema()
        # As dictionaries, a long text that is repeated stays as small as it is in the file.
        texts = [field.name for field in schema if _is_text(field.type)]
        with pyarrow.parquet.ParquetFile(path, read_dictionary=texts) as file:
            table = file.read()
        table.validate(full=True)
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from error
    columns = [
        _column(field, cells)
        for field, cells in zip(schema, table.columns, strict=True)
        if not field.name.startswith("__index_level_")  # pandas' unnamed row labels
    ]
    return RawTable(str(path), columns, lambda row: f"{path} row {row + 1}")


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _column(field: pa.Field, cells: pa.ChunkedArray) -> Column:
    kind = field.type
    if _is_text(kind):
        return Column(field.name, cells)
    if pa.types.is_dictionary(kind) and _is_text(kind.value_type):
        return Column(field.name, cells, "discrete")
    if pa.types.is_boolean(kind) or pa.types.is_time(kind) or pa.types.is_null(kind):
        return Column(field.name, cells.cast(pa.string()))
    if pa.types.is_decimal(kind):  # by way of text, which rounds correctly
        return Column(field.name, cells.cast(pa.string()), "continuous", decimal=".")
    if pa.types.is_duration(kind):
        return Column(
            field.name, pa.chunked_array([cells.to_pandas().dt.total_seconds()]), decimal="."
        )
    return Column(field.name, cells, decimal=".")
