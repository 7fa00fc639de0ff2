"""Read a file as a typed table.

Reading has two steps. The module for the file's format (`delimited`, `excel`, `parquet`, `arff` or
`c45`) has a function `read`, which finds the columns and returns them as a `RawTable`. Then
`typed_frame` decides, by the same rules for all formats, what kind of values each column holds.
"""

import zlib
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path

import pandas as pd

from occamtree.data.companions import companions
from occamtree.data.read.frame import typed_frame
from occamtree.data.read.options import Options, as_spellings, as_texts
from occamtree.errors import InputError
from occamtree.files import PathLike

_MAGIC_BYTES = 4
_FORMAT_OF_MAGIC = {
    b"PAR1": "parquet",
    b"PK\x03\x04": "excel",  # a ZIP archive: .xlsx, .xlsm, .xlsb or .ods
    b"\xd0\xcf\x11\xe0": "excel",  # an OLE container: .xls
}
_FORMAT_OF_SUFFIX = {".arff": "arff", ".names": "c45", ".parquet": "parquet", ".xlsx": "excel"}


def read_table(
    path: PathLike,
    *,
    names: Iterable[str] | None = None,
    discrete: Iterable[str] = (),
    continuous: Iterable[str] = (),
    dates: Iterable[str] = (),
    ignore: Iterable[str] = (),
    only: Iterable[str] | None = None,
    header_rows: int | None = None,
    missing_values: Iterable[object] | None = None,
    sheet: str | int | None = None,
    date_format: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    spellings: Mapping[str, Mapping[str, str]] | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, Excel, Parquet, ARFF or C4.5 files as numbers, categories, dates and times.

    `attrs["notes"]` of the result lists what the reader decided, and `attrs["target"]` names
    the target if the format declares one. `attrs["spellings"]`, if present, says how columns
    wrote their numbers and dates. What is ambiguous raises `InputError`.

    Parameters
    ----------
    names : the column names of a file that has no header.
    discrete, continuous, dates : columns whose kind is given, not inferred.
    ignore : columns to drop unread.
    only : the columns to read; all others are dropped unread.
    header_rows : how many rows make the header; 1 says that the second row is data.
    missing_values : further spellings of a missing value, such as -999.
    sheet : a workbook's sheet, by name or by position from 1.
    date_format : a `strptime` format, such as "%d/%m/%Y".
    decimal : "." or ",".
    encoding : needed for text that is neither Unicode nor Windows-1252.
    spellings : `attrs["spellings"]` of an earlier table, to settle what is ambiguous in this one.
    """
    options = Options(
        names=None if names is None else as_texts(names),
        discrete=as_texts(discrete),
        continuous=as_texts(continuous),
        dates=as_texts(dates),
        ignore=as_texts(ignore),
        only=None if only is None else as_texts(only),
        header_rows=header_rows,
        missing_values=as_texts(missing_values),
        sheet=sheet,
        date_format=date_format,
        decimal=decimal,
        encoding=encoding,
        spellings=as_spellings(spellings),
    )
    file = Path(path).expanduser()
    try:
        file_format = _detect_format(file, options)
        # Imported on demand, so that a CSV file never waits for another format's library.
        reader = import_module(f"{__name__}.{file_format}")
        return typed_frame(reader.read(file, options), options)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{file} cannot be read: {cause}") from error


def _detect_format(file: Path, options: Options) -> str:
    """Return the name of the module that reads `file`.

    The first bytes count for more than the suffix, since a file may have been misnamed.
    """
    if not file.is_file():
        problem = "not a regular file" if file.exists() else "no such file"
        raise InputError(f"{file}: {problem}")
    with file.open("rb") as stream:
        magic = stream.read(_MAGIC_BYTES)
    if not magic:
        raise InputError(f"{file} is empty")
    if magic in _FORMAT_OF_MAGIC:
        return _FORMAT_OF_MAGIC[magic]

    suffix = Path(file.name.lower().removesuffix(".gz")).suffix
    if suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[suffix]
    # The caller's names take the place of a .names file beside the data.
    if options.names is None and companions(file):
        return "c45"
    return "delimited"
