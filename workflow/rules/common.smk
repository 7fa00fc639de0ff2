import sys
from pathlib import Path

from occamtree.errors import InputError
from occamtree.study.plan import Plan
from occamtree.study.scripts import Scripts, workflow_root
from occamtree.study.sweeps import base_name

# A module from a URL has no local folder, so it takes the files that came with the package.
HERE = Path(str(workflow.current_basedir))
ROOT = HERE.parents[1] if HERE.is_dir() else workflow_root()

try:
    plan = Plan(config, workflow.overwrite_configfiles, ROOT)
except (InputError, OSError) as error:
    sys.exit(f"occamtree: cannot use the config: {error}")

scripts = Scripts(ROOT / "workflow/scripts")

RESULTS = f"results/{plan.study}"
LOGS = f"{RESULTS}/logs"
TIMINGS = f"{RESULTS}/benchmarks"
JOB = "{dataset}/{model}/{chunk}"
TREES = f"{RESULTS}/trees/{JOB}.npz"


wildcard_constraints:
    dataset="[^/]+",
    model="[^/]+",
    rows="[a-z]+",
    chunk=r"\d+-\d+",


def code(stage, *plugins):
    """Snakemake does not notice an edit to an imported module, so each rule has this as a param."""
    return f"{scripts.fingerprint(stage, *plugins)} {records.generation}"


def memory(wildcards):
    """By the table's size, since that is the one input that exists when a group is submitted."""
    return 600 + int(12 * megabytes(table_of(wildcards)))


def memory_to_read(wildcards, input):
    files = input.download or [Path(plan.entries[wildcards.dataset].get("path", "")).expanduser()]
    return 1000 + int(15 * megabytes(files[0]))


def megabytes(file):
    return Path(file).stat().st_size / 1e6 if Path(file).is_file() else 0


def reason_to_start_afresh(wildcards):
    """A file newer than any result, or else one that does not exist, which sets the rule aside."""
    heeded = {"PARAMS", "INPUT"} <= {trigger.name for trigger in workflow.rerun_triggers}
    return f"{now.name}.absent" if records.match and heeded else now.name


def table_of(wildcards):
    """The variants of a sweep share one cleaned table."""
    return rules.clean.output.table.format(dataset=base_name(wildcards["dataset"]))


def codes_of(wildcards):
    needed = "forest" in plan.measuring_stages(wildcards["dataset"])
    return [rules.forest.output.codes.format(**wildcards)] * needed


def trees_of(wildcards, model):
    return TREES.format(dataset=wildcards["dataset"], model=model, chunk=wildcards["chunk"])


def measured(wildcards):
    """The files of the measures that `evaluate` does not compute itself."""
    folders = expand(BLOCKS, rows=list(plan.compressions(wildcards["dataset"])), **wildcards)
    validated = "validate" in plan.measuring_stages(wildcards["dataset"])
    return folders + expand(rules.validate.output.errors, **wildcards) * validated


def report_output(name):
    """Snakemake's own report shows the page, the Markdown and the SVG figures."""
    category = {".html": "Report", ".md": "Tables", ".svg": "Figures"}.get(Path(name).suffix)
    return report(f"{RESULTS}/{name}", category=category) if category else f"{RESULTS}/{name}"


def intermediates(wildcards):
    """Snakemake forgets a job that failed, and redoes it only if its output is asked for."""
    files = []
    for job in plan.jobs():
        rows = list(plan.compressions(job["dataset"]))
        files += expand([TEXTS, BLOCKS], rows=rows, **job)
        files += expand([TREES, rules.split.output.splits], **job) + [table_of(job), *codes_of(job)]
        files += [trees_of(job, plan.base_of(job["model"])), *measured(job)]
    return list(dict.fromkeys(files))
