"""Write the page, its tables and figures as files, and the answer for a terminal.

The *lead* is the question that the report answers first (see `outline.QUESTIONS`). The figure that
goes with it is saved as `answer`.
"""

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
from occamtree.study.report.grid import Grid
from occamtree.study.report.outline import votes_figures
from occamtree.study.report.recommendation import recommend
from occamtree.study.report.results import Results
from occamtree.study.tree_archive import read_models

_MOST_NODES_DRAWN = 49
_BLANK_FIGURE_INCHES = (0.1, 0.1)
_OPTIONAL_FIGURES = ("votes", "scatter", "curves")
# The leads whose figure is not among those that the report has anyway.
_LEAD_FIGURES = {
    "razor": figures.verdict,
    "selection": figures.regrets,
    "prediction": figures.accuracies,
    "models": figures.errors,
}

_TEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "%_&#${}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "[": "{[}", "*": "{*}"}
)
_MARKDOWN_SPECIAL = re.compile(r"[\\`*|[]|<(?! )")  # a < before a space starts no tag

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("occamtree.study.report"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["tex"] = lambda text: text.translate(_TEX_ESCAPES)
_TEMPLATES.filters["markdown"] = lambda text: _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text)


def run(
    table: str,
    trees: str,
    outputs: list[str],
    lead: str,
    question: str | None,
    example: dict[str, str],
    versions: dict[str, str],
    **study: Any,
) -> None:
    """Write the `outputs`, of which the first is the page, and print the answer.

    `table` and `trees` are those of the `example`. `study` holds the arguments of `Results.read`.
    """
    results = Results.read(**study)
    data = Table.load(table)
    files = [Path(output) for output in outputs]
    folder = files[0].parent
    stems = {file.stem for file in files}
    _remove_leftovers(folder, files)

    advice = recommend(results, data) if lead == "tree" else None
    model = advice.model if advice else next(read_models(trees, data.schema))
    is_sweep = "curves" in stems
    shown_lead = "curves" if is_sweep and lead in ("razor", "models") else lead
    svgs = _write_figures(results, model, shown_lead, stems, folder / "figures")
    grids = {
        name: make_grid(results)
        for name, make_grid in tables.TABLES.items()
        if name == "results" or name in stems
    }
    context = {
        "results": results,
        "lead": shown_lead,
        "answer": wording.answer(results, lead, question, advice.sentences if advice else []),
        "command": advice.command if advice else None,
        "grids": {name: grid for name, grid in grids.items() if grid.groups},
        "brief": tables.brief(results),
        "figures": svgs,
        "example": example if model.is_single_tree and not advice else None,
        "versions": versions,
        "config": json.dumps(results.settings, indent=1, ensure_ascii=False),
        "folder": folder,
    }
    _write_texts(files, grids, context)
    print("\n" + _render("answer.txt", context), flush=True)


def _remove_leftovers(folder: Path, wanted: list[Path]) -> None:
    """Delete the figures and tables that only an earlier config asked for, but no user's file."""
    present = {*folder.glob("figures/*"), *folder.glob("tables/*")}
    for file in present - set(wanted):
        kind = file.stem.partition("-")[0]
        has_our_name = kind in _OPTIONAL_FIGURES or kind in tables.TABLES
        if has_our_name and file.suffix in (".svg", ".pdf", ".tex"):
            file.unlink()


def _write_texts(files: list[Path], grids: dict[str, Grid], context: dict[str, Any]) -> None:
    """Write each LaTeX table, and each file beside the page from the template of its name."""
    for file in files:
        if file.suffix == ".tex":
            grid = grids.get(file.stem, grids["results"])  # table.tex holds the main table
            file.write_text(_render("table.tex", {"grid": grid}), "utf-8", newline="\n")
        elif file.parent == context["folder"]:
            file.write_text(_render(file.name, context), "utf-8", newline="\n")


def _write_figures(
    results: Results, model: Predictor, lead: str, stems: set[str], folder: Path
) -> dict[str, str]:
    """Save the figures that are among `stems`, and return the SVG of those for the page, in order.

    If the lead's figure is one of the usual ones, it is drawn once and shown only as `answer`.
    """
    makers = _figure_makers(results, model)
    if lead == "razor" and len(votes_figures(results.questions)) == 1:
        lead_figure = "votes"
    elif lead in _LEAD_FIGURES:
        lead_figure = "answer"
        makers["answer"] = partial(_LEAD_FIGURES[lead], results)
    else:
        lead_figure = lead

    wanted = [name for name in makers if name in stems]
    for name in wanted:
        figure = makers[name]()
        for suffix in ("svg", "pdf"):
            content = saved(figure, suffix)
            (folder / f"{name}.{suffix}").write_bytes(content)
            if name == lead_figure:
                (folder / f"answer.{suffix}").write_bytes(content)

    shown = ["answer", *(name for name in wanted if name != lead_figure)]
    return {name: (folder / f"{name}.svg").read_text("utf-8") for name in shown}


def _figure_makers(results: Results, model: Predictor) -> dict[str, Callable[[], Figure]]:
    """Return a function that draws each of the usual figures, by its name."""
    makers: dict[str, Callable[[], Figure]] = {
        "tree": partial(_tree_figure, model),
        "scatter": partial(figures.scatter, results),
        "curves": partial(curves, results),
    }
    tests = results.tests
    for name, (baseline, candidate) in votes_figures(results.questions).items():
        is_of_pair = (tests.baseline == baseline) & (tests.candidate == candidate)
        makers[name] = partial(figures.votes, results, tests[is_of_pair])
    return makers


def _tree_figure(model: Predictor) -> Figure:
    """Draw the model's tree. Any other model gets a blank, since the rule promises the file."""
    if not model.is_single_tree:
        return Figure(_BLANK_FIGURE_INCHES)
    return Drawing(model, _MOST_NODES_DRAWN).figure()


def _render(template: str, context: dict[str, Any]) -> str:
    return _TEMPLATES.get_template(template).render(context)
