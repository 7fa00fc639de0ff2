import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from occamtree import read_table


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    """One folder for a property test's many examples."""
    return tmp_path_factory.mktemp("examples")


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it."""

    def save_and_read(content, name="t.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return save_and_read


@pytest.fixture
def workbook(tmp_path):
    """Save sheets, each a list of rows, as a workbook."""

    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            if merge:
                sheet.merge_cells(merge)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return save


@pytest.fixture
def parquet(tmp_path):
    def save(columns, **options):
        pq.write_table(pa.table(columns), tmp_path / "t.parquet", **options)
        return tmp_path / "t.parquet"

    return save


@pytest.fixture
def column(read):
    """Read cells as column x: its values, with None for missing, and the notes."""

    def read_column(cells, delimiter=",", **options):
        rows = "".join(f'{row}{delimiter}"{cell}"\n' for row, cell in enumerate(cells))
        frame = read(f"id{delimiter}x\n{rows}", **options)
        values = [None if pd.isna(value) else value for value in frame["x"]]
        return values, " ".join(frame.attrs["notes"])

    return read_column
