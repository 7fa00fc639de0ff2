import openpyxl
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
