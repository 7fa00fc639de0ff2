import shlex
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support.loans import loans

from occamtree.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Reference data that may not be redistributed; it lives beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no reference data beside the checkout")
    return folder


@pytest.fixture
def occamtree(tmp_path, monkeypatch, capfd):
    """Run a command line in an empty folder that has loans.csv."""
    monkeypatch.chdir(tmp_path)
    loans().to_csv("loans.csv", index=False)

    def run(line, status=0):
        assert main(shlex.split(line)) == status
        return capfd.readouterr()

    return run
