"""A mistake gets one clear message, and costs no results."""

import pytest
from support.pipeline import flowers, occamtree


def assert_refused(outcome, cause):
    assert outcome.status == 1
    assert outcome.stderr.count(cause) == 1, outcome.stderr
    assert "Traceback" not in outcome.stderr
    assert outcome.stdout.strip() == ""


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"splts": 5}, "there is no key 'splts'; did you mean 'splits'?"),
        ({"splits": 0}, "splits: 0 is less than the minimum of 1"),
        ({"datasets": ["irs"]}, "there is no data set 'irs'; did you mean 'iris'?"),
    ],
)
def test_a_bad_config_is_refused(finished, small, changes, cause):
    assert_refused(finished.attempt(finished.command(**changes)), cause)
    assert finished.files() == small.files()


def test_a_config_that_is_not_yaml_is_refused(finished, small):
    (finished.path / "broken.yaml").write_text("datasets: [iris\n")
    outcome = finished.attempt(occamtree("run", "--study", "broken.yaml"))
    assert_refused(outcome, "not valid JSON or YAML")
    assert finished.files() == small.files()


@pytest.mark.parametrize("options", [[], ["--no-hooks"]], ids=["locally", "as in a cluster's job"])
def test_a_corrupt_file_is_refused(finished, small, options):
    (finished.path / "own.csv").write_text(flowers() + "1,2,3,4,5,6,7\n")
    catalogue = {"own": {"path": "own.csv", "target": "species"}}
    command = finished.command(*options, datasets=["iris", "own"], catalogue=catalogue)
    assert_refused(finished.attempt(command), "own.csv line 152")
    assert finished.files() == small.files()


def test_a_folder_that_cannot_hold_results_is_refused(empty):
    (empty.path / "results").write_text("a file")
    assert_refused(empty.attempt(empty.command()), "cannot use this folder")
