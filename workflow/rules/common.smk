import re
import sys
from pathlib import Path

from occamtree.errors import InputError
from occamtree.fingerprint import fingerprint
from occamtree.study.console import Console
from occamtree.study.jobs import discard_damaged, run_stage
from occamtree.study.plan import Plan
from occamtree.study.provenance import report_code, versions

ROOT = Path(workflow.basedir)

try:
    plan = Plan(config, ROOT / "workflow/schemas/config.schema.yaml")
    plan.checksums
except (InputError, OSError) as error:
    sys.exit(f"occamtree: cannot use the config: {error}")

RESULTS = f"results/{plan.study}"
LOGS = f"{RESULTS}/logs"
TREES = f"{RESULTS}/trees/{{dataset}}/{{model}}/{{chunk}}.npz"

console = Console(Path(RESULTS, "answer.txt"), counts_steps=bool(workflow.output_settings.quiet))
logger.addFilter(console)

# Snakemake keeps its record of each job's params in .snakemake. If that is lost, this input of
# `clean` is new, and results that can no longer be vouched for are made again.
MEMORY = Path(".snakemake/occamtree-memory")

if workflow.is_main_process:
    if not MEMORY.exists():
        MEMORY.parent.mkdir(exist_ok=True)
        MEMORY.touch()
    for logs in Path(LOGS), Path("results/downloads/logs"):
        for note in discard_damaged(logs.rglob("*.json")):
            logger.warning(f"occamtree: {note}")


wildcard_constraints:
    dataset="[^/]+",
    model="[^/]+",
    rows="[a-z]+",
    chunk=r"\d+-\d+",


onstart:
    # The limit on jobs per second spares a cluster. On one machine it only idles, for a second
    # after the last job, and no profile can switch it off.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    console.show_answer()


onerror:
    console.show_failures()


def code(name):
    """Editing a module reruns nothing by itself, so each rule has this among its params."""
    return fingerprint(f"occamtree.study.stages.{name}")


def stage(name, inputs, outputs, params, log):
    try:
        run_stage(f"stages.{name}", inputs, outputs, params, log)
    except (InputError, OSError) as error:
        console.failures.append(str(error))
        raise WorkflowError(str(error)) from None


def models_that(are_grafted):
    """A pattern for the models that `graft`, or else `train`, makes."""
    learners = plan.config["learners"].items()
    names = [name for name, learner in learners if ("graft" in learner) == are_grafted]
    return "|".join(map(re.escape, names)) or "$^"


def base_of(model):
    return plan.learner(model).get("extends", model)


def memory(wildcards, input):
    """Megabytes for a job that holds a table: its copies and sorted columns, and the libraries."""
    return 600 + int(12 * input.size_mb)


def memory_to_read(wildcards, input):
    files = input.download or [Path(plan.datasets[wildcards.dataset]["path"]).expanduser()]
    size = sum(Path(file).stat().st_size for file in files if Path(file).exists())
    return 1000 + 15 * size // 1_000_000


def sources_of(download):
    snapshots = None if config["fetch"] == "always" else ROOT / "resources/data"
    source = plan.source_of(download)
    return {"source": source, "snapshots": snapshots, "mirror": config["mirror"]}


def trees_of(wildcards, model):
    return TREES.format(dataset=wildcards.dataset, model=model, chunk=wildcards.chunk)


def download_of(wildcards):
    download = plan.download_of(wildcards.dataset)
    return [f"results/downloads/{download}"] if download else []


def measured(wildcards):
    """The files that hold figures for `evaluate` to pass on."""
    kinds = list(plan.compressions(wildcards.dataset))
    files = expand(rules.compress.output.sizes, rows=kinds, **wildcards)
    if "cv_error" in plan.all_measures(wildcards.dataset):
        files += expand(rules.validate.output.errors, **wildcards)
    return files


def for_each_model(pattern, models=plan.models):
    return [
        pattern.format(dataset=dataset, model=model, chunk=chunk)
        for dataset in plan.datasets
        for model in models(dataset)
        for chunk in plan.chunks
    ]


def everything(wildcards):
    """The report and every file before it: Snakemake overlooks changes behind a deleted file."""
    files = [*rules.report.output, *rules.report.input, *rules.aggregate.input]
    files += for_each_model(TREES, plan.learners_needed)
    for dataset in plan.datasets:
        each = {"dataset": dataset, "model": plan.models(dataset), "chunk": plan.chunks}
        patterns = [*rules.clean.output, *rules.split.output, *rules.serialize.output]
        patterns += rules.compress.output
        if "cv_error" in plan.all_measures(dataset):
            patterns += rules.validate.output
        files += expand(patterns, rows=list(plan.compressions(dataset)), **each)
    return list(dict.fromkeys(map(str, files)))
