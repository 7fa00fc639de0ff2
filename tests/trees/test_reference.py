"""Trees made by Quinlan's own program."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from support.tables import nested, reference_frame

from occamtree import C45Classifier, read_table

ROOT = Path(__file__).parents[2]
BUNDLED_CASES = (ROOT / "tests/expected/c45.jsonl").read_text().splitlines()


def assert_case_matches(case, frame):
    X, y = frame.drop(columns="class"), frame["class"].astype(str)
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    held = np.isin(np.arange(len(frame)), case["test_rows"])
    for name, prune in ("unpruned", False), ("pruned", True):
        model = C45Classifier(prune=prune, **case["options"]).fit(X[~held], y[~held])
        assert nested(model.model_.tree, model.model_.schema) == case[name]["tree"]
        assert model.get_n_nodes() == case[name]["nodes"]
        assert (model.predict(X[held]) != y[held]).sum() == case[name]["test_errors"]


@pytest.mark.parametrize("number", range(69))
def test_reference_case_matches_node_for_node(shared, number):
    case = json.loads((shared / "reference/cases.jsonl").read_text().splitlines()[number])
    assert_case_matches(case, reference_frame(shared, case["data"]))


@pytest.mark.parametrize(
    "case", list(map(json.loads, BUNDLED_CASES)), ids=lambda case: case["data"]
)
def test_bundled_data_gives_the_expected_trees(case):
    entry = yaml.safe_load((ROOT / "config/datasets.yaml").read_text())["catalogue"][case["data"]]
    path = ROOT / "resources/data" / Path(entry["uci"]).name
    frame = read_table(path, names=entry["names"], continuous=entry.get("continuous", []))
    y = frame.pop(entry["target"])
    X = frame.drop(columns="id", errors="ignore")
    X.columns = [f"a{position}" for position in range(X.shape[1])]
    assert_case_matches(case, pd.concat([X, y.rename("class")], axis=1))
