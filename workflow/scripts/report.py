"""Write the page, the table in two formats, the figures, and the answer for a terminal."""

import json
from pathlib import Path
from typing import Any

import jinja2

from occamtree.data.table import Table
from occamtree.export.formats.svg import render
from occamtree.study.report import figures, tables, wording
from occamtree.study.report.results import Results
from occamtree.study.tree_archive import read_models

_TEX = str.maketrans(
    {each: "\\" + each for each in "%_&#${}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("occamtree.study.report"),
    autoescape=jinja2.select_autoescape(["html", "svg"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["tex"] = lambda text: text.translate(_TEX)


def run(
    table: str, trees: str, outputs: list[str], example: Any, versions: Any, **study: Any
) -> None:
    """Fill in the template of each output's name, and print the answer."""
    results, model = Results.read(**study), next(read_models(trees, Table.load(table).schema))
    context = {
        "results": results,
        "answer": wording.answer(results),
        "grids": tables.all_tables(results),
        "brief": tables.brief(results),
        "bars": results.headline.to_dict("records"),
        "panels": figures.scatter_panels(results),
        "tree": render(model, max_nodes=80) if model.tree else "",
        "example": example,
        "versions": versions,
        "config": json.dumps(results.settings, indent=1, ensure_ascii=False),
        "folder": Path(outputs[0]).parent,
    }
    if any(Path(each).name == "curves.svg" for each in outputs):
        from occamtree.study.report.curves import curves

        context["curves"] = curves(results)
    else:
        Path(outputs[0]).with_name("figures").joinpath("curves.svg").unlink(missing_ok=True)
    for path in map(Path, outputs):
        path.write_text(_TEMPLATES.get_template(path.name).render(context), "utf-8", newline="\n")
    print("\n" + _TEMPLATES.get_template("answer.txt").render(context), flush=True)
