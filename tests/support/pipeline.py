"""Running the real pipeline in a temporary folder, and seeing what it did."""

import csv
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).parents[2]
SMALL = {"study": "small", "datasets": ["iris"], "splits": 4}
TIMEOUT = 1800  # only so that a hang ends; a slow, busy machine may have everything to compile

SUMMARIES = {"aggregate", "report"}
FROM_EVALUATE = {"evaluate", *SUMMARIES}
FROM_COMPRESS = {"compress", *FROM_EVALUATE}
FROM_SERIALIZE = {"serialize", *FROM_COMPRESS}
FROM_GRAFT = {"graft", *FROM_SERIALIZE}
FROM_TRAIN = {"train", *FROM_GRAFT}
FROM_SPLIT = {"split", "forest", *FROM_TRAIN}
FROM_CLEAN = {"clean", *FROM_SPLIT}


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    jobs: set[str]  # those that ran, such as train/iris/c45/0-3

    @property
    def rules(self):
        return {job.partition("/")[0] for job in self.jobs}


class Folder:
    """A folder in which someone runs studies."""

    def __init__(self, path, config=SMALL):
        self.path, self.config, self.environment = path, dict(config), dict(os.environ)
        path.mkdir(parents=True, exist_ok=True)

    @property
    def results(self):
        return self.path / "results" / self.config["study"]

    def copy(self, path):
        shutil.copytree(self.path, path)
        return Folder(path, self.config)

    def import_first(self, folder):
        paths = [str(folder), *filter(None, [self.environment.get("PYTHONPATH")])]
        self.environment["PYTHONPATH"] = os.pathsep.join(paths)

    def use_own_project(self, project):
        """Run on a copy of the checkout. Times are kept, so the compiled code stays valid."""
        for name in "src", "workflow", "config", "profiles", "resources":
            shutil.copytree(CHECKOUT / name, project / name)
        shutil.copy2(CHECKOUT / "Snakefile", project)
        self.import_first(project / "src")
        return project

    def command(self, *options, cores=2, **changes):
        """`occamtree run` on this folder's config, with `changes` for this run alone."""
        (self.path / "study.yaml").write_text(yaml.safe_dump(self.config | changes))
        return occamtree("run", "--study", "study.yaml", "--cores", cores, *options)

    def start(self, command, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.path, env=self.environment, **pipes | options)

    def attempt(self, command, **options):
        before = self._logs()
        process = self.start(command, **options)
        try:
            stdout, stderr = process.communicate(timeout=TIMEOUT)
        finally:
            process.kill()
        jobs = {job for job, _ in self._logs() - before}
        return Outcome(process.returncode, stdout, stderr, jobs)

    def succeed(self, command):
        outcome = self.attempt(command)
        assert outcome.status == 0, outcome.stderr
        return outcome

    def run(self, *options, **changes):
        return self.succeed(self.command(*options, **changes))

    def _logs(self):
        return {
            (str(log.relative_to(logs).with_suffix("")), log.stat().st_mtime_ns)
            for logs in self.path.glob("results/*/logs")
            if logs.parent.name != "downloads"
            for log in logs.rglob("*.log")
            if log.stem != "start_afresh"
        }

    def files(self):
        """Every file of the study, but for those that differ from run to run."""
        paths = (path.relative_to(self.results) for path in self.results.rglob("[!.]*"))
        return {
            str(path): (self.results / path).read_bytes()
            for path in paths
            if path.parts[0] not in ("logs", "benchmarks") and (self.results / path).is_file()
        }

    def final_files(self):
        return {
            name: content
            for name, content in self.files().items()
            if "/" not in name.removeprefix("figures/")
        }

    def means(self):
        rows = read_csv(self.results / "summary.csv")
        return {(row["dataset"], row["model"], row["metric"]): float(row["mean"]) for row in rows}


def occamtree(*arguments):
    return [sys.executable, "-m", "occamtree", *map(str, arguments)]


def snakemake(*arguments):
    return [sys.executable, "-m", "snakemake", "-s", str(CHECKOUT / "Snakefile"), *arguments]


def outputs_of(processes):
    """Each one's stdout and stderr. All are read at once, so none stalls while it holds a lock."""
    with ThreadPoolExecutor(len(processes)) as pool:
        try:
            return list(pool.map(lambda process: process.communicate(timeout=TIMEOUT), processes))
        finally:
            for process in processes:
                process.kill()


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def differing(found, expected):
    """The names of the expected files that are absent, or have other bytes."""
    assert expected
    return sorted(name for name, content in expected.items() if found.get(name) != content)


def flowers():
    """Iris as a user's own CSV file."""
    rows = (CHECKOUT / "resources/data/iris.data").read_text("utf-8").strip()
    return f"a,b,c,d,species\n{rows}\n"


def cells_that_miss(results):
    """A cell reproduces within half a standard deviation of the splits; K within 3%."""
    ours = {(r["dataset"], r["model"], r["metric"]): r for r in read_csv(results / "summary.csv")}
    within = {}
    for row in read_csv(CHECKOUT / "resources/published.csv"):
        for metric in "train_error", "test_error", "nodes", "blocks", "k_complexity":
            cell, published = (row["dataset"], row["model"], metric), float(row[metric])
            assert ours[cell]["n"] == "100"
            margin = 0.03 * published if metric == "k_complexity" else float(ours[cell]["sd"]) / 2
            within[cell] = abs(float(ours[cell]["mean"]) - published) <= margin
    assert len(within) == 60
    return [cell for cell, reproduces in within.items() if not reproduces]
