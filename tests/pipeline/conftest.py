import pytest
from support.pipeline import Folder, snakemake


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A small study, run from scratch. Tests only read it."""
    folder = Folder(tmp_path_factory.mktemp("small"))
    folder.run()
    return folder


@pytest.fixture(scope="session")
def paper(tmp_path_factory):
    """The default study, run by plain Snakemake. Tests only read it."""
    folder = Folder(tmp_path_factory.mktemp("paper"), {"study": "paper"})
    folder.succeed(snakemake("--cores", "2"))
    return folder


@pytest.fixture
def finished(small, tmp_path):
    return small.copy(tmp_path / "finished")


@pytest.fixture
def empty(tmp_path):
    return Folder(tmp_path / "empty")
