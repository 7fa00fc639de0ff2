"""The jobs that a config asks for, and the settings of each."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from occamtree import plugins
from occamtree.complexity.measures import measure_named
from occamtree.data.companions import companions
from occamtree.errors import InputError
from occamtree.files import sha256
from occamtree.fingerprint import version
from occamtree.study.config import Config, complete_config, dataset_entry

_SOURCE_KEYS = {"path", "url", "member", "uci", "zip", "urls", "withdrawn", "sha256"}
_REMARKS = {"credit", "note"}
_STUDY_KEYS = {"like", "encoding", "train_fraction", "folds", "splitter", "models"}
_REPORTED_VERSIONS = (
    *("occamtree", "python", "snakemake", "numpy", "numba", "pandas", "pyarrow", "scipy"),
    *("sklearn", "ncompress", "zstandard", "pyppmd", "zlib"),
)


class Plan:
    def __init__(self, config: Mapping[str, Any], files: Sequence[Path], root: Path) -> None:
        self.root, self.config = root, complete_config(config, files, root)
        self.study: str = self.config["study"]
        self.datasets = {name: dataset_entry(self.config, name) for name in self.config["datasets"]}
        self.checksums = {name: _checksums(name, entry) for name, entry in self.datasets.items()}
        self.learners = _with_grafting_apart(self.config["learners"])
        total, size = self.config["splits"], self.config["chunk"]
        self.chunks = [f"{start}-{min(start + size, total) - 1}" for start in range(0, total, size)]
        for name in self.plugins():
            plugins.check_exists(name)

    def jobs(self) -> list[dict[str, str]]:
        return [
            {"dataset": dataset, "model": model, "chunk": chunk}
            for dataset in self.datasets
            for model, chunk in product(self.models(dataset), self.chunks)
        ]

    def stages(self) -> list[str]:
        """Those that the tables depend on."""
        validated = any("cv_error" in self.all_measures(name) for name in self.datasets)
        always = ["clean", "split", "train", "graft", "serialize", "compress", "evaluate"]
        return (
            always + ["validate"] * validated + ["predict"] * bool(self.predicted()) + ["aggregate"]
        )

    def plugins(self) -> list[str]:
        """The users' own code that the study runs."""
        names = [self.config["compressor"]]
        for name in self.datasets:
            names += [self.encoding(name), *self.all_measures(name)]
            names += map(self.estimator, self.models(name))
        return sorted(set(filter(plugins.is_plugin, names)))

    def downloads(self, dataset: str) -> list[str]:
        """Its file among the downloads that all studies share, unless it is a local file."""
        entry = self.datasets[dataset]
        if "path" in entry:
            return []
        name = Path(entry.get("uci") or entry.get("member") or urlsplit(entry["url"]).path).name
        return [f"{entry['sha256'][:16]}/{re.sub(r'[^A-Za-z0-9._-]', '_', name) or 'data'}"]

    def sources(self, download: str) -> Config:
        source = next(e for name, e in self.datasets.items() if download in self.downloads(name))
        snapshots = None if self.config["fetch"] == "always" else self.root / "resources/data"
        return {"source": source, "snapshots": snapshots, "mirror": self.config["mirror"]}

    def cleaning(self, dataset: str) -> Config:
        entry = self.datasets[dataset]
        options = _without(entry, _SOURCE_KEYS | _REMARKS | _STUDY_KEYS)
        return {"path": entry.get("path"), "checksums": self.checksums[dataset], "options": options}

    def resampling(self, dataset: str) -> Config:
        entry = self.datasets[dataset]
        how = "folds" if entry["folds"] else "train_fraction"
        return {"seed": self.config["seed"], how: entry[how], "splitter": entry["splitter"]}

    def models(self, dataset: str) -> list[str]:
        return self.datasets[dataset]["models"]

    def base_of(self, model: str) -> str:
        """The model that `train` makes, and that `graft` extends if this one is grafted."""
        return self.learners[model].get("extends", model)

    def whole_learner(self, model: str) -> Config:
        """Its estimator and all its parameters, grafting among them."""
        return self.learners[self.base_of(model)] | _without(self.learners[model], {"extends"})

    def estimator(self, model: str) -> str:
        return self.whole_learner(model)["estimator"]

    def model_pattern(self, grafted: bool) -> str:
        names = [name for name in self.learners if (self.base_of(name) != name) == grafted]
        return "|".join(map(re.escape, names))

    def encoding(self, dataset: str) -> str:
        return self.datasets[dataset]["encoding"]

    def measures(self, dataset: str, key: str = "measures") -> list[str]:
        task = self.datasets[dataset]["task"]
        return [name for name in self.config[key] if task in measure_named(name).tasks]

    def all_measures(self, dataset: str) -> list[str]:
        wanted = [*self.measures(dataset), *self.measures(dataset, "selection")]
        return list(dict.fromkeys(["k_complexity", *wanted]))

    def compressions(self, dataset: str) -> dict[str, dict[str, str]]:
        """For each kind of rows, the measures that compress them and the compressor of each."""
        found: dict[str, dict[str, str]] = {}
        for name in self.all_measures(dataset):
            if (measure := measure_named(name, self.config["compressor"])).compressor:
                found.setdefault(measure.sees, {})[name] = measure.compressor
        return found

    def compressing(self, dataset: str, rows: str) -> Config:
        return {
            "measures": self.compressions(dataset)[rows],
            "stored": self.config["compressor"],
            # A user's encoding need not give each row a line, so its text cannot be shuffled.
            "seed": None if plugins.is_plugin(self.encoding(dataset)) else self.config["seed"],
        }

    def predicted(self) -> list[str]:
        """The data sets on which rows are predicted by compression."""
        classified = [name for name, e in self.datasets.items() if e["task"] == "classification"]
        return classified if self.config["prediction"] else []

    def predicting(self, dataset: str) -> Config:
        settings = {"distances": self.config["prediction"], "compressor": self.config["compressor"]}
        return settings | {"encoding": self.encoding(dataset)}

    def questions(self) -> dict[str, dict[str, list]]:
        return {
            name: {
                "comparisons": self._comparisons(*self.models(name)),
                "measures": self.measures(name),
                "selection": self.measures(name, "selection"),
            }
            for name in self.datasets
        }

    def tables(self) -> list[str]:
        asked_for = [name for name in ("selection", "prediction") if self.config[name]]
        return ["splits", "summary", "occam", *asked_for]

    def example(self) -> dict[str, str]:
        """The tree that the report shows: a grafted one, and a small one, if the study has such."""
        dataset = "iris" if "iris" in self.datasets else next(iter(self.datasets))
        models = self.models(dataset)
        model = next((each for each in models if self.base_of(each) != each), models[-1])
        return {"dataset": dataset, "model": model}

    def settings(self) -> Config:
        """What the results depend on. It leaves out how the work was arranged."""
        keys = "study", "seed", "splits", "compressor", "measures", "selection", "prediction"
        models = [model for name in self.datasets for model in self.models(name)]
        return {
            **{key: self.config[key] for key in keys},
            "learners": {model: self.whole_learner(model) for model in models},
            "datasets": {
                name: _without(entry, _SOURCE_KEYS | _REMARKS) | {"sha256": self.checksums[name]}
                for name, entry in self.datasets.items()
            },
        }

    def report_context(self) -> Config:
        return {
            "settings": self.settings(),
            "remarks": {name: _without(e, set(e) - _REMARKS) for name, e in self.datasets.items()},
            "published": (self.root / "resources/published.csv").read_text("utf-8"),
            "example": self.example(),
            "versions": {library: version(library) for library in _REPORTED_VERSIONS},
        }

    def _comparisons(self, first: str, *rest: str) -> list[list[str]]:
        """The config's pairs among these models, or else the first against each of the rest."""
        given = [pair for pair in self.config["comparisons"] if set(pair) <= {first, *rest}]
        return given or [[first, model] for model in rest]


def _checksums(name: str, entry: Config) -> list[str]:
    """A local file is judged by its content alone, whatever its size and time stamp."""
    if "path" not in entry:
        return [entry["sha256"]]
    if not (path := Path(entry["path"]).expanduser()).is_file():
        raise InputError(f"data set {name!r}: there is no file {path.absolute()}")
    found = [sha256(each) for each in (path, *companions(path))]
    if entry.get("sha256", found[0]) != found[0]:
        raise InputError(f"{path} does not have the sha256 that the config gives")
    return found


def _with_grafting_apart(given: dict[str, Config]) -> dict[str, Config]:
    """Grafting is a rule of its own, so a learner that has `graft` extends one that does not."""
    learners = dict(given)
    for name, learner in given.items():
        if learner.get("estimator") == "sklearn":
            learners[name] = learner | {"estimator": "sklearn.tree:DecisionTreeClassifier"}
        elif learner.get("estimator") == "C45Classifier" and learner.get("graft"):
            learners[f"{name}+base"] = _without(learner, {"graft"})
            learners[name] = {"extends": f"{name}+base", "graft": learner["graft"]}
    return learners


def _without(entry: Config, keys: set[str]) -> Config:
    return {key: entry[key] for key in sorted(entry.keys() - keys)}
