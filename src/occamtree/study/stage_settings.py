"""What each stage is told: the arguments of its script's `run`, other than files.

They are the job's params, and Snakemake reruns a job whose params change. So a stage is told all
that its output depends on, and no more.
"""

import re
from pathlib import Path
from urllib.parse import urlsplit

from occamtree.complexity.measures import measure_named
from occamtree.plugins import is_plugin
from occamtree.study.catalogue import is_downloaded
from occamtree.study.config import Config, only, without
from occamtree.study.plan import Plan

# The keys of a catalogue entry, by their use. All others are options for reading its file.
SOURCE_KEYS = {"path", "url", "member", "uci", "zip", "urls", "withdrawn", "sha256", "wheel"}
REMARK_KEYS = {"credit", "note", "title"}
_GENERATOR_KEYS = {"generate", "rows", "number"}
_STUDY_KEYS = {
    "like",
    "encoding",
    "train_fraction",
    "folds",
    "splitter",
    "models",
    "family",
    "collection",
}
_CHECKSUM_DIGITS = 16  # in the name of a download's folder, as the rule `download` expects


def download_of(entry: Config) -> str | None:
    """Return an entry's file among the downloads that all studies share, if it is downloaded."""
    if not is_downloaded(entry):
        return None
    if "wheel" in entry:
        name = entry["wheel"].replace("==", "-") + ".whl"
    else:
        remote_path = entry.get("uci") or entry.get("member") or urlsplit(entry["url"]).path
        name = Path(remote_path).name
    safe_name = re.sub(r"[^A-Za-z0-9._-]", "_", name) or "data"
    return f"{entry['sha256'][:_CHECKSUM_DIGITS]}/{safe_name}"


def for_download(plan: Plan, download: str) -> Config:
    """Return where a download may be had: its source, our bundled copies, and a mirror."""
    source = next(entry for entry in plan.entries.values() if download_of(entry) == download)
    snapshots = None if plan.config["fetch"] == "always" else plan.root / "resources/data"
    return {"source": source, "snapshots": snapshots, "mirror": plan.config["mirror"]}


def for_clean(plan: Plan, entry_name: str) -> Config:
    """Return which data to read, and how."""
    entry = plan.entries[entry_name]
    source_keys = {"path"} | _GENERATOR_KEYS
    if "wheel" in entry:  # a wheel is downloaded whole, but of other archives only the member
        source_keys.add("member")
    return {
        "source": only(entry, source_keys),
        "checksums": plan.checksums[entry_name],
        "options": without(entry, SOURCE_KEYS | _GENERATOR_KEYS | REMARK_KEYS | _STUDY_KEYS),
    }


def for_split(plan: Plan, dataset: str) -> Config:
    """Return how to resample: by `folds` or by `train_fraction`, never both."""
    entry = plan.datasets[dataset]
    size_key = "folds" if entry["folds"] else "train_fraction"
    return {
        "seed": plan.config["seed"],
        "pool": plan.config["pool"],
        size_key: entry[size_key],
        "splitter": entry["splitter"],
    }


def compressions(plan: Plan, dataset: str) -> dict[str, Config]:
    """For each kind of rows, return the compressor and rewrite of each measure that sees them."""
    by_rows: dict[str, Config] = {}
    for name in plan.all_measures(dataset):
        measure = measure_named(name, plan.config["compressor"])
        if measure.compressor:
            by_rows.setdefault(measure.sees, {})[name] = [measure.compressor, measure.rewrite]
    return by_rows


def for_compress(plan: Plan, dataset: str, rows: str) -> Config:
    """Return how to compress the blocks of one kind of rows."""
    # A user's encoding need not give each row a line, so its text cannot be shuffled.
    can_shuffle = not is_plugin(plan.encoding(dataset))
    return {
        "rows": rows,
        "measures": compressions(plan, dataset)[rows],
        "stored": plan.config["compressor"],
        "seed": plan.config["seed"] if can_shuffle else None,
    }


def for_predict(plan: Plan, dataset: str) -> Config:
    return {
        "distances": plan.config["prediction"],
        "compressor": plan.config["compressor"],
        "encoding": plan.encoding(dataset),
    }


def for_evaluate(plan: Plan, dataset: str) -> Config:
    return {"measures": plan.all_measures(dataset), "pool": plan.config["pool"]}
