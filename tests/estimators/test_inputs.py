import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tables import random_table

from occamtree import C45Classifier, CARTClassifier, CARTRegressor, CompressionClassifier, load

COLOURS = ["red", "green", "blue", None] * 6
LABELS = ["x", "y", "z", "x"] * 6
EVERY_TREE = pytest.mark.parametrize("kind", [C45Classifier, CARTClassifier, CARTRegressor])


@pytest.mark.parametrize(
    "dtype", ["str", object, "category", "string[python]", "large_string[pyarrow]"]
)
def test_text_gives_the_same_test_whatever_its_dtype(dtype):
    model = C45Classifier().fit(pd.DataFrame({"colour": pd.Series(COLOURS, dtype=dtype)}), LABELS)
    assert (
        model.export_text()
        == "colour = blue: z (8/2)\ncolour = green: y (8/2)\ncolour = red: x (8)\n"
    )


@pytest.mark.parametrize("dtype", [bool, "boolean", object, "category", "bool[pyarrow]"])
def test_booleans_are_levels(dtype):
    X = pd.DataFrame({"flag": pd.Series([True, False] * 3, dtype=dtype)})
    text = C45Classifier().fit(X, list("ab") * 3).export_text()
    assert text == "flag = False: b (3)\nflag = True: a (3)\n"


@pytest.mark.parametrize("dtype", ["Int64", "Float32", object, "int64[pyarrow]", float])
def test_nullable_numbers_are_continuous(dtype):
    X = pd.DataFrame({"n": pd.Series([1, 1, 1, 5, 5, 5, None], dtype=dtype)})
    assert C45Classifier().fit(X, list("aaabbbb")).export_text().startswith("n <= 1: a (3.5/0.5)")


def test_dates_are_ordered_and_print_as_dates():
    X = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=8)})
    model = C45Classifier().fit(X, list("aaaabbbb"))
    assert model.export_text().startswith("day <= 2024-01-04: a")
    assert list(model.predict(pd.DataFrame({"day": ["2024-01-04", "2024-01-05"]}))) == ["a", "b"]


@pytest.mark.parametrize("labels", [[2, 5, 9], [True, False], ["no", "yes"], [1.0, 3.0]])
@pytest.mark.parametrize("kind", [C45Classifier, CARTClassifier])
def test_the_same_labels_come_back(kind, labels, tmp_path):
    y = np.repeat(labels, 5)
    X = np.arange(len(y))[:, None] // 5
    kind().fit(X, y).save(tmp_path / "model.json")
    for model in kind().fit(X, y), load(tmp_path / "model.json"):
        assert model.predict(X).tolist() == y.tolist()
        assert model.predict(X).dtype == y.dtype


@pytest.mark.parametrize("threshold", ["observed", "midpoint"])
@pytest.mark.parametrize(
    "pair",
    [
        (1, 1 + 2**-52),
        (5e-324, 1e-323),
        (1.6e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (-999, -998),
        (0.1 + 0.2, 0.4),
    ],
)
def test_any_two_doubles_are_separated_and_the_printed_rule_agrees(pair, threshold, tmp_path):
    X, y = np.repeat(pair, 3).astype(float)[:, None], list("aaabbb")
    C45Classifier(threshold=threshold).fit(X, y).save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    printed = float(model.export_text().split()[2].rstrip(":"))
    assert list(model.predict(X)) == y
    assert list(model.predict([[printed], [np.nextafter(printed, np.inf)]])) == ["a", "b"]


def test_the_first_of_two_equal_columns_wins_under_any_hash_seed(tmp_path):
    script = f"""import pandas, occamtree, sys
X = pandas.DataFrame(dict(first={COLOURS}, second={COLOURS}))
occamtree.C45Classifier().fit(X, {LABELS}).save(sys.argv[1])"""
    for seed in "12":
        subprocess.run(
            [sys.executable, "-c", script, tmp_path / seed],
            env=os.environ | {"PYTHONHASHSEED": seed},
            check=True,
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
    assert "second" not in load(tmp_path / "1").export_text()


@given(
    st.integers(0, 10**6),
    st.sampled_from(
        [
            C45Classifier(),
            C45Classifier(graft="c45x"),
            C45Classifier(graft="atbop"),
            CARTClassifier(),
            CARTRegressor(max_depth=3),
        ]
    ),
)
def test_whole_weights_give_the_tree_of_the_repeated_rows(seed, model):
    table, weights = (
        random_table(seed, 80, 3, missing=0.05),
        np.random.default_rng(seed).integers(0, 4, 80),
    )
    X = pd.DataFrame(table.X).astype({3: "str", 4: "str"})
    weighted = model.fit(X, table.y, weights).model_
    repeated = model.fit(X.loc[X.index.repeat(weights)], table.y.repeat(weights)).model_
    assert weighted.schema == repeated.schema
    for field in "kind", "attribute", "threshold", "label":
        assert weighted.tree.nodes[field].tolist() == repeated.tree.nodes[field].tolist()
    np.testing.assert_allclose(weighted.tree.values, repeated.tree.values, atol=1e-9)


def test_class_weights_are_relative_sample_weights():
    table = random_table(0, 200)
    X, y = table.X[20:], (np.arange(180) % 4 == 0) & (table.y[20:] == 1)
    for given_weights, by_row in (
        ({True: 3}, np.where(y, 3, 1)),
        ("balanced", 90 / np.bincount(y)[y * 1]),
    ):
        one, other = (
            C45Classifier(class_weight=given_weights).fit(X, y),
            C45Classifier(weight_type="relative").fit(X, y, by_row),
        )
        assert one.export_text() == other.export_text()


def test_an_unseen_level_is_missing():
    model = C45Classifier().fit(pd.DataFrame({"colour": COLOURS}), LABELS)
    shares = model.predict_proba(pd.DataFrame({"colour": ["mauve", None]}))
    np.testing.assert_allclose(shares, [[0.5, 0.25, 0.25]] * 2)


def test_columns_and_levels_are_matched_by_name():
    X = pd.DataFrame({"colour": COLOURS, "size": range(24)}).astype({"colour": "category"})
    model = C45Classifier().fit(X, LABELS)
    other = X[["size", "colour"]].assign(
        colour=X.colour.cat.reorder_categories(["red", "blue", "green"]), more=1
    )
    assert (model.predict(other) == model.predict(X)).all()
    with pytest.raises(ValueError, match="lacks the column 'size'"):
        model.predict(X[["colour"]])


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ({"a": [1, np.inf]}, [0, 1], "'a' holds infinity"),
        ({"a": [1, "two"]}, [0, 1], "'a' mixes numbers with text such as 'two'"),
        ({"a": [[1], [2]]}, [0, 1], "'a' holds lists"),
        ({"a": [2**60, 2**60 + 1]}, [0, 1], "'a' has integers too long"),
        ({"a": [1, 2]}, [0, None], "y is .*missing in row 1"),
        ({"a": [1, 2]}, [0.5, 1], "use a regressor"),
        ({"a": [1, 2]}, [0], "2 rows, but y has 1"),
        ({"a": []}, [], "0 rows"),
        ({"a": range(5000)}, range(5000), "5,000 classes, but the limit is 4,096"),
    ],
)
def test_bad_data_is_named(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        C45Classifier().fit(pd.DataFrame(X), pd.Series(y))


@pytest.mark.parametrize(
    "kind", [C45Classifier, CARTClassifier, CARTRegressor, CompressionClassifier]
)
@pytest.mark.parametrize("value", ["nonsense", -2.5, np.nan, [1]])
def test_a_bad_parameter_is_named(kind, value):
    for name in kind().get_params().keys() - {"estimator"}:
        with pytest.raises(ValueError, match=name):
            kind(**{name: value}).fit([[1], [2]], [0, 1])


@EVERY_TREE
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1.0]], [1]),
        ([[1], [2], [3], [4]], [1] * 4),
        ([[np.nan]] * 5, [1, 1, 1, 1, 1]),
        ([[None, "a"]] * 4, [1] * 4),
    ],
)
def test_degenerate_data_gives_a_single_leaf(kind, X, y, tmp_path):
    kind().fit(X, y).save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    assert (model.get_n_nodes(), model.get_depth(), list(model.predict(X))) == (1, 0, y)
    assert model.export_rules() == f"always 1 ({len(y)})\n"
    assert not model.feature_importances_.any()


@pytest.mark.parametrize(
    ("levels", "spelled"),
    [
        ([True, False], [1, 0]),
        (["01", "02"], [1.0, 2.0]),
        (["YES", "New York"], ["yes", " new\xa0york."]),
    ],
)
def test_a_level_spelled_another_way_is_recognised(levels, spelled):
    model = C45Classifier().fit(pd.DataFrame({"a": levels * 3}), ["p", "q"] * 3)
    assert list(model.predict(pd.DataFrame({"a": spelled}))) == ["p", "q"]


def test_codes_are_not_confused_and_a_wholly_unknown_column_is_said():
    model = C45Classifier().fit(pd.DataFrame({"a": ["007", "07", "1"] * 3}), list("pqr") * 3)
    with pytest.warns(UserWarning, match="In 'a', the model never saw '7', '01'"):
        shares = model.predict_proba(pd.DataFrame({"a": ["7", "01"] * 10}))
    np.testing.assert_allclose(shares, 1 / 3)
    np.testing.assert_allclose(model.predict_proba(pd.DataFrame({"a": [7]})), 1 / 3)


def test_a_missing_label_in_a_list_is_no_class():
    with pytest.raises(ValueError, match="missing in row 1"):
        C45Classifier().fit([[0], [1]], ["a", np.nan])


def test_the_largest_targets_and_weights_do_not_overflow():
    X, y = [[0], [1], [2], [3]], [0, 1e149, 0, 1e149]
    assert CARTRegressor(ccp_alpha=0.01).fit(X, y, [1e49] * 4).predict(X).tolist() == y
