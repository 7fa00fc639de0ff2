"""The study's plan, the names of its files, and the functions that the rules call."""

import re
import sys
from pathlib import Path

from occamtree.errors import InputError
from occamtree.study import outputs, stage_settings
from occamtree.study.plan import Plan
from occamtree.study.scripts import Scripts, workflow_root
from occamtree.study.sweeps import base_name

# A module from a URL has no local folder, so it takes the files that came with the package.
RULES_FOLDER = Path(str(workflow.current_basedir))
ROOT = RULES_FOLDER.parents[1] if RULES_FOLDER.is_dir() else workflow_root()

# It is not when a host workflow has ours as a module, or includes it.
IS_MAIN_WORKFLOW = Path(workflow.main_snakefile).resolve() == (ROOT / "Snakefile").resolve()

try:
    plan = Plan(config, workflow.overwrite_configfiles, ROOT)
except (InputError, OSError) as error:
    sys.exit(f"occamtree: cannot use the config: {error}")

scripts = Scripts(ROOT / "workflow/scripts")

RESULTS = f"results/{plan.study}"
LOGS = f"{RESULTS}/logs"
TIMINGS = f"{RESULTS}/benchmarks"
JOB = "{dataset}/{model}/{chunk}"
ROWS_JOB = "{dataset}/{model}/{rows}/{chunk}"  # `rows` is the kind of rows that a measure sees
TREES = f"{RESULTS}/trees/{JOB}.npz"
TEXTS = f"{RESULTS}/texts/{ROWS_JOB}.texts"
BLOCKS = f"{RESULTS}/blocks/{ROWS_JOB}"

# Each rule states these, since global constraints would also bind a workflow that includes ours.
WILDCARDS = {"dataset": "[^/]+", "model": "[^/]+", "rows": "[a-z]+", "chunk": r"\d+-\d+"}

REPORT_CATEGORIES = {".html": "Report", ".md": "Tables", ".svg": "Figures"}

# A job's memory in MB: so much for the libraries, and so many times the size of its data.
JOB_BASE_MB = 600
JOB_MB_PER_TABLE_MB = 12
READING_BASE_MB = 1000
READING_MB_PER_FILE_MB = 15


def wildcards_for_models(grafted):
    """Return constraints that let `train` and `graft` each make only their own models' trees."""
    models = [model for model in plan.learners if plan.is_grafted(model) == grafted]
    return WILDCARDS | {"model": "|".join(re.escape(model) for model in models)}


def code(stage, *plugins):
    """Return a param that changes with a stage's code, or when the study starts afresh.

    Snakemake itself does not notice an edit to an imported module.
    """
    return f"{scripts.fingerprint(stage, *plugins)} {records.generation}"


def memory(wildcards):
    """Estimate a job's memory from its table: the one input there when a group is submitted."""
    return JOB_BASE_MB + int(JOB_MB_PER_TABLE_MB * megabytes(table_of(wildcards)))


def memory_to_read(wildcards, input):
    """Estimate the memory to clean a data set from its file, which generated data lacks."""
    if input.download:
        file = input.download[0]
    else:
        file = Path(plan.entries[wildcards.dataset].get("path", "")).expanduser()
    return READING_BASE_MB + int(READING_MB_PER_FILE_MB * megabytes(file))


def megabytes(file):
    path = Path(file)
    return path.stat().st_size / 1e6 if path.is_file() else 0


def reason_to_start_afresh(wildcards):
    """Return a file newer than any result, or else an absent one, which sets the rule aside."""
    triggers = {trigger.name for trigger in workflow.rerun_triggers}
    notices_changes = {"PARAMS", "INPUT"} <= triggers
    if records.match and notices_changes:
        return f"{brand_new_file.name}.absent"
    return brand_new_file.name


def download_of(wildcards):
    """Return the downloaded file of a data set, if it has one."""
    file = stage_settings.download_of(plan.entries[wildcards.dataset])
    return [f"results/downloads/{file}"] if file else []


def sources_of(wildcards):
    """Return where a download may be had."""
    return stage_settings.for_download(plan, wildcards.download)


def table_of(wildcards):
    """Return a data set's cleaned table, which the variants of a sweep share."""
    return rules.clean.output.table.format(dataset=base_name(wildcards["dataset"]))


def trees_of(wildcards, model):
    """Return the trees of another model on the same data set and chunk."""
    return TREES.format(dataset=wildcards["dataset"], model=model, chunk=wildcards["chunk"])


def codes_of(wildcards):
    """Return the output of `forest`, if one of the data set's measures needs it."""
    if "forest" not in plan.measuring_stages(wildcards["dataset"]):
        return []
    return [rules.forest.output.codes.format(**wildcards)]


def compressed_rows(wildcards):
    """Return the kinds of rows whose blocks are compressed for a data set."""
    return list(stage_settings.compressions(plan, wildcards["dataset"]))


def measured(wildcards):
    """Return the files of the measures that `evaluate` does not compute itself."""
    files = expand(BLOCKS, rows=compressed_rows(wildcards), **wildcards)
    if "validate" in plan.measuring_stages(wildcards["dataset"]):
        files += expand(rules.validate.output.errors, **wildcards)
    return files


def intermediates(wildcards):
    """Return every file on the way to the evaluations, once each.

    Snakemake forgets a job that failed, and redoes it only if its output is asked for.
    """
    files = []
    for job in plan.jobs():
        files += expand([TEXTS, BLOCKS], rows=compressed_rows(job), **job)
        files += expand([TREES, rules.split.output.splits], **job)
        files.append(table_of(job))
        files += codes_of(job)
        files.append(trees_of(job, plan.base_of(job["model"])))
        files += measured(job)
    return list(dict.fromkeys(files))


def table_outputs():
    """Return the result tables by name, marked for Snakemake's own report."""
    names = outputs.result_tables(plan)
    return {name: report(f"{RESULTS}/{name}.csv", category="Tables") for name in names}


def report_outputs():
    """Return the report's files. Snakemake's own report shows those that have a category."""
    files = []
    for name in outputs.report_files(plan):
        path = f"{RESULTS}/{name}"
        category = REPORT_CATEGORIES.get(Path(name).suffix)
        files.append(report(path, category=category) if category else path)
    return files
