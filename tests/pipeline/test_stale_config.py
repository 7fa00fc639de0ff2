"""Each key of the config reruns what depends on it, and ends as a run from scratch does."""

import shutil

import pytest
import yaml
from support.pipeline import (
    CHECKOUT,
    FROM_CLEAN,
    FROM_COMPRESS,
    FROM_EVALUATE,
    FROM_GRAFT,
    FROM_SERIALIZE,
    FROM_SPLIT,
    FROM_TRAIN,
    SUMMARIES,
    Folder,
    differing,
)

pytestmark = pytest.mark.slow

SCHEMA = yaml.safe_load((CHECKOUT / "workflow/schemas/config.schema.yaml").read_bytes())
BASE = {
    "study": "base",
    "datasets": ["credit", "cpu"],  # one has missing values, the other a quantity to predict
    "splits": 3,
    "comparisons": [["c45", "c45x"]],
    "selection": ["nodes"],
    "prediction": ["difference"],
}
PREDICT = {"predict"}
CASES = {
    "study": [("other", FROM_CLEAN | PREDICT)],
    "datasets": [(["credit"], SUMMARIES), (["cpu", "credit"], SUMMARIES)],
    "question": [("Well?", {"report"})],
    "lead": [("models", {"report"})],
    "max_rows": [(100, FROM_CLEAN | PREDICT)],
    "pool": [(2, FROM_SPLIT - {"graft"})],
    "seed": [(1, FROM_SPLIT | PREDICT)],
    "splits": [(2, FROM_SPLIT | PREDICT)],
    "train_fraction": [(0.6, FROM_SPLIT | PREDICT)],
    "folds": [(3, FROM_SPLIT | PREDICT)],
    "splitter": [("stratified", FROM_SPLIT | PREDICT)],
    "missing": [("keep", FROM_CLEAN | PREDICT)],
    "models": [
        (["c45", "c45x", "pruned"], FROM_SERIALIZE | {"train"}),
        (["c45x", "c45"], SUMMARIES | PREDICT),
    ],
    "regression_models": [(["regression", "regression-full"], SUMMARIES)],
    "comparisons": [([["c45x", "c45"]], SUMMARIES)],
    "compressor": [("xz", FROM_COMPRESS | PREDICT)],
    "encoding": [("c45", FROM_SERIALIZE)],
    "measures": [
        (["k_complexity", "nodes", "mdl"], FROM_EVALUATE),
        (["k_complexity", "nodes", "k_gzip_train"], FROM_SERIALIZE),
    ],
    "selection": [(["cv_error"], FROM_EVALUATE | {"validate"}), ([], SUMMARIES)],
    "prediction": [(["ncd"], SUMMARIES | PREDICT), ([], SUMMARIES)],
    "chunk": [(2, FROM_SPLIT | PREDICT)],
    "fetch": [("always", set())],
    "mirror": [("elsewhere", set())],
    "catalogue": [
        ({"credit": {"ignore": ["A9"]}}, FROM_CLEAN | PREDICT),
        ({"credit": {"note": "Look twice."}}, {"report"}),
    ],
    "learners": [
        ({"c45": {"min_cases": 5}}, FROM_TRAIN | PREDICT),
        ({"c45x": {"graft": "atbop"}}, FROM_GRAFT),
        ({"cart-full": {"max_depth": 2}}, set()),
    ],
}
ALSO = {"pool": {"models": ["c45"], "comparisons": [], "selection": [], "prediction": []}}


def new_folder(path):
    """Its mirror has the files, so that `fetch: always` needs no network."""
    catalogue = yaml.safe_load((CHECKOUT / "config/datasets.yaml").read_bytes())["catalogue"]
    for name in BASE["datasets"]:
        copy = path / "mirror" / catalogue[name]["uci"]
        copy.parent.mkdir(parents=True)
        shutil.copy(CHECKOUT / "resources/data" / copy.name, copy)
    return Folder(path, BASE | {"mirror": "mirror"})


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = new_folder(tmp_path_factory.mktemp("base"))
    folder.run()
    return folder


@pytest.mark.parametrize("key", SCHEMA["properties"])
def test_a_changed_key_reruns_what_depends_on_it_and_ends_as_from_scratch(base, tmp_path, key):
    for number, (value, rules) in enumerate(CASES[key]):
        changed, scratch = base.copy(tmp_path / f"{number}"), new_folder(tmp_path / f"new-{number}")
        for folder in changed, scratch:
            folder.config |= ALSO.get(key, {}) | {key: value}
        assert changed.run().rules == rules, value
        scratch.run()
        assert differing(changed.files(), scratch.files()) == [], value
        assert changed.final_files().keys() == scratch.final_files().keys(), value
