"""Fill in the figures of the docs from the result tables that are kept beside this file.

With --run, the studies are run first and their tables are copied here.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from occamtree.study.plan import Plan
from occamtree.study.statistics import across_datasets
from occamtree.study.verdicts import by_family, in_collections

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
KEPT = {
    "paper": ["across", "occam"],
    "paper-2000": ["occam"],
    "suite": ["across", "occam", "selection", "prediction"],
    "controls": ["across", "occam"],
    "pool": ["across"],
    "growth": ["across"],
    "measures": ["across"],
    "selection": ["selection"],
    "wider": ["selection"],
    "prediction": ["prediction"],
    "lecture": ["summary"],
}
LONG = ["--config", "study=paper-2000", "splits=2000", "measures=[k_complexity,k_undelimited]"]
CONTROL_COLUMNS = ["dataset", "measure", "mean_vote", "p_value"]


def run(study, *options):
    choice = LONG if study == "paper-2000" else ["--study", study]
    subprocess.run([sys.executable, "-m", "occamtree", "run", *choice, *options], check=True)


def keep(study, results):
    (HERE / study).mkdir(exist_ok=True)
    for name in KEPT[study]:
        shutil.copy(results / study / f"{name}.csv", HERE / study)
    if study == "controls":  # its thousand rows would be large in full
        file = HERE / "controls/occam.csv"
        pd.read_csv(file)[CONTROL_COLUMNS].to_csv(file, index=False, float_format="%.4g")


def read(name):
    return pd.read_csv(HERE / f"{name}.csv", dtype={"collection": str}).fillna({"collection": ""})


def per_family(rows, key, column):
    """Related data sets count once."""
    questions = Plan({"datasets": list(rows.dataset.unique())}, [], ROOT).questions()
    return by_family(in_collections(rows, questions), key, column)


def p_text(p_value):
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"


def pages():
    """Each page's text. In a page, what follows a comment `figures: NAME` is that template's."""
    keel = list(Plan({"datasets": ["keel"]}, [], ROOT).entries)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"f": format, "p": p_text}
    environment.globals |= {"read": read, "per_family": per_family, "held_out": keel[21:]}
    environment.globals |= {"np": np, "test": lambda effects: across_datasets(effects.to_numpy())}

    def filled(match):
        return f"{match[1]}{environment.get_template(match[2] + '.md.j2').render()}{match[3]}"

    marked = re.compile(r"(<!-- figures: (\w+) -->\n).*?(<!-- end of figures -->)", re.S)
    files = [ROOT / name for name in ("README.md", "docs/findings.md", "docs/occam-tree.md")]
    return {file: marked.sub(filled, file.read_text("utf-8")) for file in files}


if __name__ == "__main__":
    for each in KEPT if "--run" in sys.argv else ():
        run(each)
        keep(each, Path("results"))
    for page, text in pages().items():
        page.write_text(text, "utf-8")
