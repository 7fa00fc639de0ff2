"""Reports, read as a browser, a printer and LaTeX would read them."""

import os
import re
import shlex
import shutil
import subprocess

import pandas as pd
import pypdf
import pytest
from bs4 import BeautifulSoup
from support.loans import loans
from support.pipeline import CHECKOUT, TIMEOUT, Folder, occamtree

from occamtree import load

STUDIES = ["paper", *sorted(path.stem for path in CHECKOUT.glob("config/studies/*.yaml"))]


def page_of(results):
    return BeautifulSoup((results / "report.html").read_text("utf-8"), "html.parser")


def assert_opening_agrees(results):
    opening = " ".join(each.text for each in page_of(results).select("header p"))
    across, alone = (pd.read_csv(results / f"{name}.csv") for name in ("across", "occam"))
    across = across[across.datasets > 1]
    clear = across[across.p_value < 0.05]
    if tallies := re.findall(r"holds in (\d+) of (\d+) tests?(?: and fails in (\d+))?", opening):
        counts = [sum(int(each[at] or 0) for each in tallies) for at in range(3)]
        tests = len(pd.read_csv(results / "across.csv"))
        assert counts[1] == tests
        if len(across) == tests:
            assert (counts[0], counts[2]) == (sum(clear.mean_vote > 0), sum(clear.mean_vote < 0))
    elif "tests is significant" in opening:
        assert clear.empty
    else:
        for row in across.itertuples():
            said = f"{row.datasets_for} data sets? for and {row.datasets_against} against, p"
            verdict = "holds" if row.mean_vote > 0 else "fails"
            start = f"the razor {verdict}" if row.p_value < 0.05 else "(way|effect|significance)"
            assert re.search(rf"{start}: {said}[^(]*\(mean \w+ \{row.mean_vote:+.2f}", opening)
    if len(alone):
        found = re.findall(r"(\d+) of (\d+) are for the razor and (\d+) against", opening)
        clear = alone[alone.p_value < 0.05]
        expected = [sum(clear.mean_vote > 0), len(alone), sum(clear.mean_vote < 0)]
        assert [sum(int(each[at]) for each in found) for at in range(3)] == expected


def test_the_papers_opening_agrees_with_every_row_and_names_the_paper(paper):
    assert_opening_agrees(paper.results)
    assert "Goutam Paul" in page_of(paper.results).header.text


def test_an_opening_counts_what_only_a_later_comparison_finds(empty):
    empty.run(
        datasets=["planted"],
        catalogue={"planted": {"each": 7, "rows": 200}},
        models=["cart-full", "sklearn", "depth-3"],
        measures=["nodes", "leaves"],
        question="Is <this> so?",
    )
    assert_opening_agrees(empty.results)
    page = page_of(empty.results)
    assert page.h1.text == "Is <this> so?"
    assert "By number of nodes, the razor holds in 1 of 2" in page.select_one(".answer").text
    assert (empty.results / "figures/votes-cart-full-vs-depth-3.pdf").is_file()


def test_a_short_run_does_not_judge_the_reproduction(small):
    page = page_of(small.results)
    assert "too short to judge" in page.header.text
    assert "*" not in page.select_one("#results ~ div").text


def test_a_report_on_a_file_opens_with_its_tree_and_a_command_that_fits_it(empty):
    loans().to_csv(empty.path / "my loans.csv", index=False)
    options = "--target", "repaid", "--ignore", "amount", "--splits", 4, "--name", "small"
    empty.succeed(occamtree("study", "my loans.csv", *options))
    header = page_of(empty.results).header
    assert "'repaid' in my loans.csv, use the Occam tree" in header.select_one(".answer").text
    assert "always guessing the commonest class" in header.text
    empty.succeed(occamtree(*shlex.split(header.pre.text)[1:]))
    picture = load(empty.path / "model.json").export_svg(max_nodes=49)
    assert picture == (empty.results / "figures/answer.svg").read_text("utf-8")


@pytest.fixture(scope="module", params=STUDIES)
def shipped(request, tmp_path_factory):
    """A short run of a bundled study."""
    folder = Folder(tmp_path_factory.mktemp(request.param), {"study": request.param})
    settings = ["splits=2", "max_rows=300"] if request.param != "paper" else ["splits=30"]
    if request.param == "wider":
        settings.append(f"mirror={request.getfixturevalue('shared') / 'uci'}")
    if request.param == "growth":
        settings.append("train_fraction=[0.2,0.8]")
    if request.param == "controls":
        (folder.path / "few.yaml").write_text("catalogue: {noise: {each: 8}}")
        settings += ["--configfile", "few.yaml"]
    outcome = folder.succeed(occamtree("run", "--study", request.param, "--config", *settings))
    assert "Warning" not in outcome.stderr
    return folder.results


def text_of(pdf):
    text = "".join(page.extract_text() for page in pypdf.PdfReader(pdf).pages)
    return squeezed(text)


def squeezed(text):
    return re.sub(r"[^\w.]", "", text.replace("ﬁ", "fi").replace("ﬀ", "ff"))


def printed(results):
    quiet = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    quiet += " disable-component-update disable-sync no-pdf-header-footer"
    options = [f"--{each}" for each in quiet.split()] + ["--no-sandbox"] * (os.geteuid() == 0)
    options += [f"--user-data-dir={results / 'browser'}", f"--print-to-pdf={results / 'page.pdf'}"]
    command = ["chromium", *options, (results / "report.html").as_uri()]
    subprocess.run(command, check=True, capture_output=True, timeout=TIMEOUT)
    return text_of(results / "page.pdf")


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ["chromium", "pdflatex"])), reason="needs both")
def test_a_shipped_report_agrees_with_its_tables_and_loses_nothing_in_print_or_latex(shipped):
    """One test, so that parallel workers do not each run the study."""
    assert_opening_agrees(shipped)
    assert not re.search(r"\b(nan|inf)\b", (shipped / "table.md").read_text("utf-8"))
    on_paper = printed(shipped)
    for table in page_of(shipped).find_all("table"):
        name = table.find_previous("h2")["id"]
        source = shipped / ("table.tex" if name == "results" else f"tables/{name}.tex")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", source.name]
        log = subprocess.check_output(command, cwd=source.parent, text=True, errors="replace")
        assert "Overfull \\vbox" not in log
        in_latex = text_of(source.with_suffix(".pdf"))
        assert squeezed(table.select("thead th")[-1].text) in on_paper
        for row in table.select("tbody tr"):
            figures = squeezed("".join(cell.text for cell in row.find_all("td")))
            assert figures in on_paper and figures in in_latex, (name, row.text)
