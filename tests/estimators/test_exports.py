import re
import shutil
import subprocess
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.base import clone
from support.rules import apply_rules
from support.tables import random_table

from occamtree import C45Classifier, CARTClassifier, CARTRegressor, blocks_text, load
from occamtree.export import export

matplotlib.use("agg")

NAME, LEVELS = '<b>a,"b"\\n</b>', ["x,y", "line\nbreak", "é &amp; $x^$", "?"]
AWKWARD = pd.DataFrame({NAME: LEVELS * 3}), ["<script>", "b", "c", "d"] * 3


def shown_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.fixture
def steps():
    X = pd.DataFrame({"n": range(30)})
    return CARTClassifier().fit(X, np.repeat(list("abc"), 10))


def test_text_rules_and_path(steps):
    assert (
        steps.export_text() == "n <= 9: a (10)\nn > 9:\n|   n <= 19: b (10)\n|   n > 19: c (10)\n"
    )
    assert steps.export_rules().splitlines()[1:] == [
        "if 9 < n <= 19 then b (10)",
        "if n > 19 or missing then c (10)",
    ]
    assert steps.explain({"n": 12}) == "n > 9  [12]\nn <= 19  [12]\n=> b (10)\n"
    assert steps.explain([np.nan]) == "n > 9 or missing  [?]\nn > 19 or missing  [?]\n=> c (10)\n"
    shared = (
        clone(steps).set_params(share_missing=True).fit(np.arange(30)[:, None], np.arange(30) // 10)
    )
    assert shared.explain([np.nan]).endswith("=> 0, over all the branches that the row takes\n")


def test_each_row_meets_exactly_the_rule_that_predicts_it():
    table = random_table(4, 300, 3, level_counts=(-1, -1, 6, 9))
    X = pd.DataFrame(table.X, columns=list("abcd")).astype({"c": "category", "d": "category"})
    for model in CARTClassifier(), C45Classifier(graft="atbop"):
        text = model.fit(X, table.y).export_rules()
        assert all(line.count(" and ") <= 3 for line in text.splitlines())
        assert apply_rules(text, X) == [[str(each)] for each in model.predict(X)]


def test_awkward_names_stay_text(tmp_path):
    C45Classifier().fit(*AWKWARD).save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    assert list(model.predict(AWKWARD[0])) == AWKWARD[1]
    assert len(model.export_text().splitlines()) == 4
    shown = " ".join(shown_in(model.export_svg()))
    assert f"{NAME} = é &amp; $x^$" in shown and "<script> 3 rows, 100% right" in shown
    assert f"{NAME} = é &amp; $x^$" in BeautifulSoup(model.export_html(), "html.parser").text
    assert model.export_html().count("<script>") == 1
    assert "<script>" not in model._repr_mimebundle_()["text/html"]
    lines = blocks_text(model, AWKWARD[0][:4]).decode().split("\n\n")
    assert lines == [r"x\,y", r"line\nbreak", "é &amp; $x^$", "\\?\n"]
    model.plot().figure.savefig(tmp_path / "tree.png")


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_awkward_names_as_they_are():
    dot = C45Classifier().fit(*AWKWARD).export_dot()
    svg = subprocess.run(
        ["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True
    ).stdout
    assert {NAME, "= x,y", "= é &amp; $x^$", "<script> (3)"} < set(shown_in(svg))


def test_a_plot_of_100_nodes_has_no_overlapping_or_tiny_labels_and_marks_grafts():
    table = random_table(0, 500, 3)
    model = C45Classifier(graft="c45x").fit(table.X, table.y)
    ax, n_grafts = model.plot(), model.model_.tree.nodes["grafted"].sum()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert model.get_n_nodes() >= 100
    assert min(text.get_fontsize() for text in ax.texts) > 8.9
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.get_points())
    assert 0 < n_grafts == shown_in(model.export_svg()).count("grafted")
    for method in model.export_text, model.export_rules, model.export_dot:
        assert method().count("(grafted)") == n_grafts


def test_a_picture_summarises_what_does_not_fit_and_accounts_for_every_row():
    table = random_table(1, 1000, 2)
    model = CARTClassifier(class_weight={1: 5}).fit(table.X, table.y)
    for limit in 1, 9, None:
        shown = "\n".join(shown_in(model.export_svg(max_nodes=limit)))
        rows = re.findall(r"^([\d,]+) rows?, ", shown, re.M)
        folded = list(map(int, re.findall(r"^(\d+) leaves summarised", shown, re.M)))
        assert sum(int(each.replace(",", "")) for each in rows) == 1000
        assert len(rows) - len(folded) + sum(folded) == model.get_n_leaves()
        assert len(rows) == ((limit + 1) // 2 if limit else model.get_n_leaves())
    assert model.export_html().count('class="leaf"') == model.get_n_leaves()


def test_a_picture_merges_empty_branches_and_names_every_level():
    levels = [f"level{number}" for number in range(60)]
    X = pd.DataFrame({"x": pd.Categorical(levels[:2] * 10, levels)})
    shown = shown_in(C45Classifier().fit(X, [0, 1] * 10).export_svg())
    assert shown.count("no rows") == 1
    assert set(re.findall(r"level\d+", " ".join(shown))) == set(levels)


@pytest.mark.parametrize("format", ["text", "rules", "dot", "html", "svg", "sql", "python"])
def test_a_leaf_shows_the_models_output_and_not_its_training_mean(format):
    model = CARTRegressor().fit(np.arange(20)[:, None], np.repeat([1.0, 2.0], 10)).model_
    moved = model.scored_tree._replace(outputs=np.array([[1.5], [1.375], [1.625]]))
    text = export(replace(model, trees=(moved,)), format)
    assert "1.375" in text and "1.625" in text
    assert "mean of 10 rows" not in text


def test_pictures_made_at_the_same_time_are_alike_and_leave_no_settings_behind(steps):
    expected = steps.export_svg()
    settings = matplotlib.rcParams.copy()
    filters = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        pictures = [pool.submit(steps.export_svg) for _ in range(12)]
    assert matplotlib.rcParams == settings
    assert warnings.filters == filters
    assert all(picture.result() == expected for picture in pictures)
