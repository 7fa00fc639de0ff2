"""Write the page, its tables and figures as files, and the answer for a terminal."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from occamtree.data.table import Table
from occamtree.export.drawing import Drawing
from occamtree.export.saving import saved
from occamtree.models.predictor import Predictor
from occamtree.study.report import figures, tables, wording
from occamtree.study.report.curves import curves
from occamtree.study.report.outline import votes_figures
from occamtree.study.report.recommendation import recommend
from occamtree.study.report.results import Results
from occamtree.study.tree_archive import read_models

_MOST_NODES = 49
_TEX = str.maketrans(
    {each: "\\" + each for each in "%_&#${}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "[": "{[}", "*": "{*}"}
)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("occamtree.study.report"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["tex"] = lambda text: text.translate(_TEX)
_TEMPLATES.filters["markdown"] = partial(re.compile(r"[\\`*|[]|<(?! )").sub, r"\\\g<0>")


def run(
    table: str,
    trees: str,
    outputs: list[str],
    lead: str,
    question: str | None,
    example: Any,
    versions: Any,
    **study: Any,
) -> None:
    results, data, files = Results.read(**study), Table.load(table), list(map(Path, outputs))
    folder, names = files[0].parent, {each.stem for each in files}
    for each in {*folder.glob("figures/*"), *folder.glob("tables/*")} - set(files):
        ours = each.stem.partition("-")[0] in ("votes", "scatter", "curves", *tables.TABLES)
        if ours and each.suffix in (".svg", ".pdf", ".tex"):
            each.unlink()  # an earlier config asked for it
    advice = recommend(results, data) if lead == "tree" else None
    model = advice.model if advice else next(read_models(trees, data.schema))
    shown = "curves" if lead in ("razor", "models") and "curves" in names else lead
    drawn = _write_figures(results, model, shown, names, folder / "figures")
    grids = {
        name: make(results) for name, make in tables.TABLES.items() if name in {"results", *names}
    }
    context = {
        "results": results,
        "lead": shown,
        "answer": wording.answer(results, lead, question, advice.sentences if advice else []),
        "command": advice and advice.command,
        "grids": {name: grid for name, grid in grids.items() if grid.groups},
        "brief": tables.brief(results),
        "figures": drawn,
        "example": example if model.is_single_tree and not advice else None,
        "versions": versions,
        "config": json.dumps(results.settings, indent=1, ensure_ascii=False),
        "folder": folder,
    }
    for path in files:
        if path.suffix == ".tex":
            text = _render("table.tex", grid=grids.get(path.stem, grids["results"]))
            path.write_text(text, "utf-8", newline="\n")
        elif path.parent == folder:
            path.write_text(_render(path.name, **context), "utf-8", newline="\n")
    print("\n" + _render("answer.txt", **context), flush=True)


def _write_figures(
    results: Results, model: Predictor, lead: str, names: set[str], folder: Path
) -> dict[str, str]:
    """Return their SVG by name. The figure `answer` is often one of the others."""
    makers: dict[str, Callable[[], Figure]] = {
        "tree": Drawing(model, _MOST_NODES).figure
        if model.is_single_tree
        else partial(Figure, (0.1, 0.1)),
        "scatter": partial(figures.scatter, results),
        "curves": partial(curves, results),
    }
    pairs, tests = votes_figures(results.questions), results.tests
    for name, pair in pairs.items():
        own = tests[(tests[["baseline", "candidate"]] == pair).all(axis=1)]
        makers[name] = partial(figures.votes, results, own)
    lead = "votes" if lead == "razor" and len(pairs) == 1 else lead
    leads = {
        "razor": figures.verdict,
        "selection": figures.regrets,
        "prediction": figures.accuracies,
        "models": figures.errors,
    }
    makers |= {"answer": partial(leads[lead], results)} if lead in leads else {}
    for name in names & makers.keys():
        figure = makers[name]()
        for suffix in "svg", "pdf":
            content = saved(figure, suffix)
            for each in {name, "answer" if name == lead else name}:
                (folder / f"{each}.{suffix}").write_bytes(content)
    shown = sorted(names & {"answer", *makers} - {lead}, key=["answer", *makers].index)
    return {name: (folder / f"{name}.svg").read_text("utf-8") for name in shown}


def _render(template: str, **context: Any) -> str:
    return _TEMPLATES.get_template(template).render(context)
