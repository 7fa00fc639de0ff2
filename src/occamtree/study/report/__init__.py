"""The report stage: a page, a table in two formats, two figures, and the answer for a terminal."""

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


def run(
    tables_made: list[Path],
    about: list[Path],
    picture: Path,
    page: Path,
    table: Path,
    latex: Path,
    answer: Path,
    votes: Path,
    scatter: Path,
    published: str,
    settings: dict[str, Any],
    example: dict[str, str],
    versions: dict[str, str],
) -> None:
    results = Results.read(tables_made, about, published, settings)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["tex"] = lambda text: text.translate(_TEX)

    def write(path: Path, **context: Any) -> str:
        text = templates.get_template(path.name).render(context)
        path.write_text(text, "utf-8", newline="\n")
        return text

    said, grids = wording.answer(results), tables.all_tables(results)
    pictures = {
        "votes": write(votes, bars=figures.vote_bars(results)),
        "scatter": write(scatter, panels=figures.scatter_panels(results)),
        "tree": picture.read_text("utf-8"),
    }
    write(table, study=settings["study"], answer=said, grids=grids)
    write(latex, grids=grids)
    write(answer, answer=said, brief=tables.brief(results), results=results, folder=page.parent)
    write(
        page,
        results=results,
        answer=said,
        grids=grids,
        pictures=pictures,
        example=example,
        versions=versions,
        config=json.dumps(settings, indent=1, ensure_ascii=False),
    )
