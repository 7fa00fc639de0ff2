"""Write the page, the table in two formats, two figures, and the answer for a terminal."""

import json
from pathlib import Path
from typing import Any

import jinja2

from occamtree.study.report import figures, tables, wording
from occamtree.study.report.results import Results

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


def run(picture: str, outputs: list[str], example: Any, versions: Any, **study: Any) -> str:
    """Fill in the template of each output's name, and return the answer for a terminal."""
    results = Results.read(**study)
    context = {
        "results": results,
        "answer": wording.answer(results),
        "grids": tables.all_tables(results),
        "brief": tables.brief(results),
        "bars": results.headline.to_dict("records"),
        "panels": figures.scatter_panels(results),
        "tree": Path(picture).read_text("utf-8"),
        "example": example,
        "versions": versions,
        "config": json.dumps(results.settings, indent=1, ensure_ascii=False),
        "folder": Path(outputs[0]).parent,
    }
    for path in map(Path, outputs):
        path.write_text(_TEMPLATES.get_template(path.name).render(context), "utf-8", newline="\n")
    return _TEMPLATES.get_template("answer.txt").render(context)
