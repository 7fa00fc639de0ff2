"""What a study leaves for people: its result tables and its report, and what the report is told."""

from occamtree.fingerprint import version
from occamtree.study.config import Config, only, without
from occamtree.study.plan import Plan
from occamtree.study.report import outline
from occamtree.study.stage_settings import REMARK_KEYS, SOURCE_KEYS
from occamtree.study.sweeps import base_name

_DECISIVE_KEYS = (
    "study",
    "seed",
    "splits",
    "pool",
    "compressor",
    "measures",
    "selection",
    "prediction",
)
_REPORTED_LIBRARIES = (
    "occamtree",
    "python",
    "snakemake",
    "numpy",
    "numba",
    "pandas",
    "pyarrow",
    "scipy",
    "sklearn",
    "ncompress",
    "zstandard",
    "pyppmd",
    "zlib",
)


def result_tables(plan: Plan) -> list[str]:
    """Return the stems of the study's CSV files."""
    tables = ["splits", "summary", "occam", "across"]
    tables += [name for name in ("selection", "prediction") if plan.config[name]]
    if plan.is_pooled:
        tables.append("pool")
    return tables


def report_files(plan: Plan) -> list[str]:
    """Return the report's files, relative to the study's folder. The page comes first."""
    settings = decisive_settings(plan)
    files = ["report.html", "answer.txt", "table.md", "table.tex"]
    for name in outline.table_names(settings, _published_results(plan)):
        files.append(f"tables/{name}.tex")
    for name in outline.figure_names(settings, plan.questions()):
        files += [f"figures/{name}.svg", f"figures/{name}.pdf"]
    return files


def example_tree(plan: Plan) -> dict[str, str]:
    """Return whose tree the report shows: a small one, and a grafted one, if the study has such."""
    dataset = "iris" if "iris" in plan.datasets else next(iter(plan.datasets))
    models = plan.models(dataset)
    grafted = [model for model in models if plan.is_grafted(model)]
    return {"dataset": dataset, "model": grafted[0] if grafted else models[-1]}


def decisive_settings(plan: Plan) -> Config:
    """Return what the results depend on, without how the work was arranged or the data fetched."""
    learners: dict[str, Config] = {}
    datasets = {}
    for name, entry in plan.datasets.items():
        learners |= {model: plan.whole_learner(model) for model in plan.models(name)}
        datasets[name] = without(entry, SOURCE_KEYS | REMARK_KEYS)
        datasets[name]["sha256"] = plan.checksums[base_name(name)]
    top_level = {key: plan.config[key] for key in _DECISIVE_KEYS}
    return top_level | {"learners": learners, "datasets": datasets}


def report_context(plan: Plan) -> Config:
    """Return the arguments of the report's script, other than files."""
    questions = plan.questions()
    remarks = {name: only(entry, REMARK_KEYS | {"path"}) for name, entry in plan.datasets.items()}
    return {
        "settings": decisive_settings(plan),
        "questions": questions,
        "remarks": remarks,
        "published": _published_results(plan),
        "lead": outline.lead_of(plan.config, plan.datasets, questions),
        "question": plan.config["question"],
        "example": example_tree(plan),
        "versions": {library: version(library) for library in _REPORTED_LIBRARIES},
    }


def _published_results(plan: Plan) -> str:
    return (plan.root / "resources/published.csv").read_text("utf-8")
