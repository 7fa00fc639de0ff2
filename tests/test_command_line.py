import gc
import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import weka
from support.loans import loans

from occamtree import C45Classifier, k_complexity, load, read_table
from occamtree.cli.scores import size_table
from occamtree.data.prepare import prepare
from occamtree.data.splitter import Splitter
from occamtree.models.file import load_model, save_model
from occamtree.trees.sizes import Alternative, Sizes


def table_in(output):
    return pd.read_csv(io.StringIO(output.out), dtype=str, keep_default_na=False)


def test_fit_then_predict_equals_the_library(occamtree):
    fitted = occamtree("fit loans.csv --target Repaid --graft atbop -o model.json")
    assert fitted.out == ""
    assert "Left out 'customer', a row identifier" in fitted.err
    assert "Dates: 'opened'" in fitted.err
    X = read_table("loans.csv").drop(columns="customer")
    y = X.pop("repaid")
    expected = C45Classifier(graft="atbop").fit(X, y)
    written = table_in(occamtree("predict model.json loans.csv --with customer --probabilities"))
    assert list(written) == ["customer", "prediction", "probability_no", "probability_yes"]
    assert list(written.customer) == list(loans().customer)
    assert (
        list(written.prediction) == list(expected.predict(X)) == list(load("model.json").predict(X))
    )
    assert occamtree("show model.json --format rules").out == expected.export_rules()
    assert int(
        table_in(occamtree("complexity model.json loans.csv")).k_complexity[0]
    ) == k_complexity(expected, X, y)


def test_a_file_to_predict_may_be_saved_another_way(occamtree):
    occamtree("fit loans.csv --target repaid -o model.json")
    other = loans().iloc[:, -2::-1].assign(home=loans().home.str.upper()).rename(columns=str.title)
    other.to_csv("other.csv", sep=";", decimal=",", index=False)
    other.to_excel("other.xlsx", index=False, startrow=2)
    expected = occamtree("predict model.json loans.csv").out
    assert occamtree("predict model.json other.csv").out == expected
    assert occamtree("predict model.json other.xlsx").out == expected
    other.drop(columns="Income").to_csv("short.csv", index=False)
    assert "'income'" in occamtree("predict model.json short.csv", status=1).err


def test_a_model_fitted_on_arrays_takes_columns_by_position(occamtree):
    X, y = loans()[["amount", "branch"]], loans().repaid
    model = C45Classifier().fit(X.to_numpy(), y)
    model.save("model.json")
    X.to_csv("two.csv", index=False)
    assert list(table_in(occamtree("predict model.json two.csv")).prediction) == list(
        model.predict(X.to_numpy())
    )


def test_labels_never_become_formulas(occamtree):
    labels = ["=1+1", "@SUM(A1)", "+", "-", "-3.5", "+x", 'a,"b"']
    pd.DataFrame({"x": np.repeat(range(7), 3), "y": np.repeat(labels, 3)}).to_csv(
        "odd.csv", index=False
    )
    occamtree("fit odd.csv --target y --discrete y --learner cart --no-prune -o model.json")
    written = table_in(occamtree("predict model.json odd.csv")).prediction[::3]
    assert list(written) == ["'=1+1", "'@SUM(A1)", "+", "-", "-3.5", "'+x", 'a,"b"']


def test_cross_validation_counts_every_row_once_a_repeat(occamtree):
    output = occamtree(
        "evaluate loans.csv --target repaid --learner c45 --folds --repeats 2 -o model.json"
    ).out
    output = output.partition("\nIn order of")[0]
    X = read_table("loans.csv").drop(columns="customer")
    y = X.pop("repaid")
    splitter = Splitter(prepare("loans.csv", "repaid").table)
    wrong = sum(
        (C45Classifier().fit(X[~held], y[~held]).predict(X[held]) != y[held]).sum()
        for held in (splitter.fold(0, number, 10) for number in range(20))
    )
    counts = [int(cell) for line in output.splitlines()[-2:] for cell in line.split()[1:]]
    assert f"Error: {wrong / 6:.2f}% +/-" in output
    assert (sum(counts), counts[1] + counts[2]) == (600, wrong)
    assert load("model.json").model_.tree.nodes["weight"][0] == 300


@pytest.mark.parametrize(
    ("options", "estimator"),
    [
        ("repaid", "OccamClassifier"),
        ("repaid --max-leaves 3 --costs no=2", "OccamClassifier"),
        ("repaid --criterion gini", "C45Classifier"),
        ("repaid --no-prune", "C45Classifier"),
        ("repaid --max-depth 2 --no-prune", "CARTClassifier"),
        ("amount", "OccamRegressor"),
        ("amount --no-prune", "CARTRegressor"),
    ],
)
def test_an_option_selects_its_learner(occamtree, options, estimator):
    assert f"{estimator} on 300 rows" in occamtree(f"fit loans.csv --target {options}").err


def test_show_writes_pictures_and_programs_and_predict_gives_reasons(occamtree):
    occamtree("fit loans.csv --target repaid -o model.json")
    model = load("model.json")
    assert occamtree("show model.json --format sql --table t1").out == model.export_sql("t1")
    assert occamtree("show model.json --format svg --max-nodes all").out == model.export_svg(None)
    assert "goes with" in occamtree("show model.json --table t1", status=1).err
    for kind, magic in ("png", b"\x89PNG"), ("pdf", b"%PDF"):
        command = [sys.executable, "-m", "occamtree", "show", "model.json", "--format", kind]
        assert subprocess.check_output(command).startswith(magic)
    rows = table_in(occamtree("predict model.json loans.csv --explain"))
    assert rows.leaf.astype(int).tolist() == model.apply(read_table("loans.csv")).tolist()
    for row in rows.drop_duplicates().itertuples():
        assert f"if {row.reason} then {row.prediction} (" in model.export_rules()


def test_sizes_are_listed_scored_and_cut_to(occamtree):
    assert "loss + price" in occamtree("fit loans.csv --target repaid -o model.json").err
    occamtree("cut model.json --max-leaves 6 -o six.json")
    assert load("six.json").export_text() == load("model.json").cut(6).export_text()
    assert load("six.json").get_n_leaves() == 6
    found = json.loads(occamtree("evaluate loans.csv --target repaid --sizes --json").out)
    assert found["sizes"][0]["error"] == pytest.approx(found["baseline_error"])
    assert found["error"] in [each["error"] for each in found["sizes"]]
    assert "by size" in occamtree("evaluate loans.csv --model six.json --sizes").out
    occamtree("fit loans.csv --target repaid --learner cart -o cart.json")
    assert "keeps no other sizes" in occamtree("cut cart.json --max-leaves 2", status=1).err


def test_a_numeric_target_gets_a_regression_tree(occamtree):
    output = occamtree("evaluate loans.csv --target amount -o model.json").out
    assert "Holdout of 30%" in output
    assert 300 < float(re.search(r"RMSE: ([\d.]+)", output)[1]) < 700
    assert float(re.search(r"R2: ([\d.]+)", output)[1]) > 0.7
    assert (
        table_in(occamtree("predict model.json loans.csv"))
        .prediction.astype(float)
        .between(0, 9000)
        .all()
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit loans.csv --target repayed", "did you mean 'repaid'"),
        ("fit loans.csv", "name the target"),
        ("fit absent.csv --target y", "absent.csv"),
        ("fit loans.csv --target repaid -o loans.csv", "would overwrite the data"),
        ("fit loans.csv --target repaid -o nowhere/model.json", "nowhere/model.json"),
        (
            "fit loans.csv --target repaid --learner c45 --max-depth 2",
            "--max-depth needs --learner cart",
        ),
        ("fit loans.csv --target amount --graft c45x", "the target is a quantity"),
        (
            "fit loans.csv --target repaid --ignore opened income home branch amount",
            "no column to learn from",
        ),
        ("fit gaps.csv --target repaid --missing drop", "leaves 0 of 300.*'notes' .300.*ignore"),
        ("evaluate loans.csv --target repaid --holdout 0", "none to test on"),
        ("evaluate loans.csv --target repaid --folds 301", "cannot be cut into 301 folds"),
        ("fit loans.csv --target repaid --graft c45x --max-depth 2", "no learner has all of"),
        ("evaluate loans.csv --target repaid --no-prune --sizes", "needs the Occam tree"),
        ("show loans.csv", "loans.csv is not a model"),
    ],
)
def test_a_mistake_gets_one_line_with_its_cause(occamtree, line, cause):
    loans().assign(notes=None).to_csv("gaps.csv", index=False)
    output = occamtree(line, status=1)
    assert output.out == ""
    assert re.match(f"occamtree: .*{cause}", output.err.splitlines()[-1])


def test_help_has_examples_and_loads_no_large_library():
    command = [sys.executable, "-X", "importtime", "-m", "occamtree", "fit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "occamtree fit loans.csv" in done.stdout
    assert not re.search(r"\| +(numpy|pandas|numba|snakemake)$", done.stderr, re.M)


def study(folder, *arguments):
    command = [sys.executable, "-m", "occamtree", "study", *arguments, "--splits", "3"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (summary,) = folder.glob("results/*/summary.csv")
    return pd.read_csv(summary).set_index(["model", "metric"])["mean"], summary.with_name(
        "report.html"
    )


def test_a_workbook_gets_a_report_in_which_names_stay_text(tmp_path):
    loans().rename(columns={"income": "<script>"}).to_excel(tmp_path / "my loans.xlsx", index=False)
    means, page = study(tmp_path, "my loans.xlsx", "--target", "repaid")
    assert means["c45x", "train_error"] == means["c45", "train_error"] < 20
    assert "&lt;script&gt;" in page.read_text()
    assert not re.search(r"<script|src=|url\((?!#)|href=\"[^d#]", page.read_text())


@pytest.mark.slow
def test_a_study_of_adult_as_csv(shared, tmp_path):
    read_table(shared / "uci/adult/adult.data").to_csv(tmp_path / "adult.csv", index=False)
    assert 12 < study(tmp_path, "adult.csv", "--target", "column15")[0]["c45", "test_error"] < 18


@pytest.mark.slow
@pytest.mark.skipif(not weka.INSTALLED, reason="needs Debian's weka")
def test_a_study_of_arff_needs_no_target(tmp_path):
    assert 25 < study(tmp_path, Path(weka.EXAMPLES, "credit-g.arff"))[0]["c45", "test_error"] < 40


def test_a_model_remembers_how_its_file_spelled_things(occamtree):
    spelled = loans().fillna({"income": -999}).assign(opened=loans().opened.dt.strftime("%d/%m/%Y"))
    spelled.to_csv("spelled.csv", index=False)
    occamtree(
        "fit spelled.csv --target repaid --missing-values -999 --date-format %d/%m/%Y -o model.json"
    )
    clean, other = (
        occamtree(f"predict model.json {name}.csv --probabilities").out
        for name in ("loans", "spelled")
    )
    assert clean == other


def test_numbered_classes_come_back_as_numbers(occamtree):
    occamtree("fit loans.csv --target branch -o model.json")
    assert load("model.json").classes_.tolist() == [1, 2, 3]


def test_an_index_written_by_pandas_is_left_out(occamtree):
    loans().drop(columns="customer").sample(200, random_state=0).to_csv("indexed.csv")
    assert "Left out 'column1'" in occamtree("fit indexed.csv --target repaid").err


def test_skipped_rows_and_new_levels_are_said(occamtree):
    occamtree("fit loans.csv --target repaid --ignore opened branch amount -o model.json")
    Path("new.csv").write_text("id,income,home,repaid\na,30,boat,no\n,,,\nb,,,no\nc,50,Own.,yes\n")
    output = occamtree("predict model.json new.csv --with id")
    assert list(table_in(output).id) == ["a", "b", "c"]
    assert "1 empty row(s), the first at new.csv line 3" in output.err
    assert "never saw 'boat';" in output.err
    assert "30,boat,no\n" in occamtree("complexity model.json new.csv --blocks").out


def test_calling_main_leaves_the_garbage_collector_alone(occamtree):
    before = gc.get_threshold()
    gc.set_threshold(1234)
    try:
        occamtree("show absent.json", status=1)
        assert gc.get_threshold()[0] == 1234
    finally:
        gc.set_threshold(*before)


@pytest.fixture
def sum_of_stumps(occamtree):
    """A model in sum.json that adds a stump on `income` to one on `branch`."""
    trees = []
    for column in ("income", "branch"):
        frame = loans()[["income", "branch", "amount"]].copy()
        frame["branch" if column == "income" else "income"] = 0
        frame["amount"] += 2000 * (frame.branch - frame.branch.mean())  # so that a test pays
        frame.to_csv("one.csv", index=False)
        occamtree("fit one.csv --target amount --max-leaves 2 -o stump.json")
        stump = load_model("stump.json")
        trees += stump.cut(2).trees
    sizes = Sizes(
        table={"tests": [0, 2], "rmse": [2.5, np.nan], "novel": [0.25, 0.5]},
        alternatives=[Alternative(stump.cut(1).trees), Alternative(tuple(trees))],
    )
    model = replace(stump, trees=tuple(trees), sizes=sizes)
    save_model(model, "sum.json")
    return model


def test_a_sum_of_trees_is_applied_and_scored(occamtree, sum_of_stumps):
    expected = sum_of_stumps.predict(loans()[["income", "branch"]])
    written = table_in(occamtree("predict sum.json loans.csv")).prediction.astype(float)
    assert written.tolist() == pytest.approx(expected)
    figures = json.loads(occamtree("evaluate loans.csv --model sum.json --sizes --json").out)
    assert figures["baseline_rmse"] == pytest.approx(loans().amount.std(ddof=0))
    assert figures["sizes"][-1]["rmse"] == figures["rmse"]


def test_every_column_of_the_sizes_is_listed(sum_of_stumps):
    assert size_table(sum_of_stumps)[1:] == [
        "tests  RMSE  novel",
        "   0    2.5   0.25",
        "  [2]   n/a    0.5",
    ]
