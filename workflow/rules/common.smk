import atexit
import logging
import re
import sys
from pathlib import Path

from occamtree.errors import InputError
from occamtree.fingerprint import fingerprint
from occamtree.study.console import Console
from occamtree.study.jobs import discard_damaged, run_stage, unseal
from occamtree.study.lock import lock
from occamtree.study.plan import Plan
from occamtree.study.provenance import report_code, versions
from occamtree.study.stamps import stamp, stamps_agree

ROOT = Path(workflow.basedir)

try:
    plan = Plan(config, ROOT / "workflow/schemas/config.schema.yaml")
    plan.checksums
except (InputError, OSError) as error:
    sys.exit(f"occamtree: cannot use the config: {error}")

RESULTS = f"results/{plan.study}"
LOGS = f"{RESULTS}/logs"
TREES = f"{RESULTS}/trees/{{dataset}}/{{model}}/{{chunk}}.npz"


def current_answer():
    """After a run that stops short of the report, the answer on disk may be an older one."""
    if any(job.rule.name == "report" for job in workflow.dag.jobs):
        return Path(rules.report.output.answer)


console = Console(current_answer, counts_steps=bool(workflow.output_settings.quiet))
logger.addFilter(console)
# Not `onerror`, which Snakemake skips in a cluster's jobs and when it fails itself.
atexit.register(console.show_failures)
logging.raiseExceptions = False  # or a full disk prints a traceback for each line of the log

if workflow.is_main_process:
    try:
        lock(Path())
        for note in discard_damaged(Path(LOGS), Path("results/downloads/logs")):
            logger.warning(f"occamtree: {note}")
        if not stamps_agree(plan.study):
            unseal(Path(LOGS))
    except OSError as error:
        sys.exit(f"occamtree: cannot use this folder: {error}")


wildcard_constraints:
    dataset="[^/]+",
    model="[^/]+",
    rows="[a-z]+",
    chunk=r"\d+-\d+",


onstart:
    stamp(plan.study)
    # The limit on jobs per second spares a cluster. On one machine it only idles, for a second
    # after the last job, and no profile can switch it off.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    console.show_answer()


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


def megabytes(file):
    return Path(file).stat().st_size / 1e6 if Path(file).exists() else 0


def memory(wildcards):
    """For a job that holds a table: its copies and sorted columns, and the libraries.

    It goes by the table alone, which is the one input that exists when a group is submitted.
    """
    return 600 + int(12 * megabytes(rules.clean.output.table.format(**wildcards)))


def memory_to_read(wildcards, input):
    files = input.download or [Path(plan.datasets[wildcards.dataset]["path"]).expanduser()]
    return 1000 + int(15 * megabytes(files[0]))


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


def for_each_model(pattern):
    return [
        pattern.format(dataset=dataset, model=model, chunk=chunk)
        for dataset in plan.datasets
        for model in plan.models(dataset)
        for chunk in plan.chunks
    ]


def everything(wildcards):
    """The report, and the seal of every job: a job that has no seal runs again."""
    files = [*rules.report.output, *rules.report.log, *rules.aggregate.log, *rules.illustrate.log]
    files += expand(rules.predict.log, dataset=plan.predicted_datasets(), chunk=plan.chunks)
    for dataset in plan.datasets:
        each = {"dataset": dataset, "chunk": plan.chunks, "rows": list(plan.compressions(dataset))}
        jobs = [rules.clean, rules.split, rules.serialize, rules.compress, rules.evaluate]
        if "cv_error" in plan.all_measures(dataset):
            jobs.append(rules.validate)
        files += expand([job.log[0] for job in jobs], model=plan.models(dataset), **each)
        for model in plan.learners_needed(dataset):
            job = rules.graft if "graft" in plan.learner(model) else rules.train
            files += expand(job.log, model=model, **each)
        if download := plan.download_of(dataset):
            files += expand(rules.download.log, download=download)
    return list(dict.fromkeys(map(str, files)))
