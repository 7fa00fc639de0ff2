"""A checked config, and the data sets, models and chunks that it asks for."""

import json
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from occamtree.complexity.measures import OF_CLASSES, compression_of
from occamtree.data.companions import companions
from occamtree.errors import InputError
from occamtree.files import sha256
from occamtree.study.config import check_config, dataset_entry

_SOURCE_KEYS = {"path", "url", "member", "uci", "zip", "urls", "withdrawn", "sha256"}
_OTHER_KEYS = {"like", "credit", "note", "encoding", "train_fraction", "folds", "models"}
_PAPER_MODELS = {
    "c45": {"estimator": "C45Classifier", "prune": False},
    "c45x": {"extends": "c45", "graft": "c45x"},
}


class Plan:
    def __init__(self, config: Mapping[str, Any], schema: Path) -> None:
        self.config = json.loads(json.dumps(config, default=str))  # plain dicts and lists
        check_config(self.config, schema)
        self.study: str = self.config["study"]
        self.datasets = {name: dataset_entry(self.config, name) for name in self.config["datasets"]}
        total, size = self.config["splits"], self.config["chunk"]
        self.chunks = [f"{start}-{min(start + size, total) - 1}" for start in range(0, total, size)]

    @cached_property
    def checksums(self) -> dict[str, list[str]]:
        """A local file is judged by its content alone, whatever its size and time stamp."""
        found = {}
        for name, entry in self.datasets.items():
            if "path" not in entry:
                found[name] = [entry["sha256"]]
            elif (path := Path(entry["path"]).expanduser()).is_file():
                found[name] = [sha256(each) for each in (path, *companions(path))]
                if entry.get("sha256", found[name][0]) != found[name][0]:
                    raise InputError(f"{path} does not have the sha256 that the config gives")
            else:
                raise InputError(f"data set {name!r}: there is no file {path.absolute()}")
        return found

    def download_of(self, dataset: str) -> str | None:
        """Its place among the downloads that all studies share; None for a local file."""
        entry = self.datasets[dataset]
        if "path" in entry:
            return None
        name = Path(entry.get("uci") or entry.get("member") or urlsplit(entry["url"]).path).name
        return f"{entry['sha256'][:16]}/{re.sub(r'[^A-Za-z0-9._-]', '_', name) or 'data'}"

    def source_of(self, download: str) -> dict[str, Any]:
        return next(e for name, e in self.datasets.items() if self.download_of(name) == download)

    def cleaning(self, dataset: str) -> dict[str, Any]:
        entry = self.datasets[dataset]
        return {key: entry[key] for key in sorted(entry.keys() - _SOURCE_KEYS - _OTHER_KEYS)}

    def resampling(self, dataset: str) -> dict[str, Any]:
        entry = self.datasets[dataset]
        how = "folds" if entry["folds"] else "train_fraction"
        return {"seed": self.config["seed"], how: entry[how]}

    def models(self, dataset: str) -> list[str]:
        return self.datasets[dataset]["models"]

    def learner(self, model: str) -> dict[str, Any]:
        return self.config["learners"][model]

    def learners_needed(self, dataset: str) -> list[str]:
        bases = (self.learner(model).get("extends", model) for model in self.models(dataset))
        return list(dict.fromkeys([*bases, *self.models(dataset)]))

    def comparisons(self, dataset: str) -> list[list[str]]:
        """The config's pairs that the data set has, or else its first model against the rest."""
        first, *rest = models = self.models(dataset)
        given = [pair for pair in self.config["comparisons"] if set(pair) <= set(models)]
        return given or [[first, model] for model in rest]

    def classifies(self, dataset: str) -> bool:
        return self.datasets[dataset]["task"] == "classification"

    def measures(self, dataset: str, key: str = "measures") -> list[str]:
        return [m for m in self.config[key] if self.classifies(dataset) or m not in OF_CLASSES]

    def all_measures(self, dataset: str) -> list[str]:
        wanted = [*self.measures(dataset), *self.measures(dataset, "selection")]
        return list(dict.fromkeys(["k_complexity", *wanted]))

    def compressions(self, dataset: str) -> dict[str, dict[str, str]]:
        """For each kind of rows, the measures taken on them and the compressor of each."""
        found: dict[str, dict[str, str]] = {}
        for measure in self.all_measures(dataset):
            if compression := compression_of(measure, self.config["compressor"]):
                found.setdefault(compression[1], {})[measure] = compression[0]
        return found

    def predicted_datasets(self) -> list[str]:
        return [
            name for name in self.datasets if self.config["prediction"] and self.classifies(name)
        ]

    def questions(self) -> dict[str, dict[str, list]]:
        return {
            name: {
                "models": self.models(name),  # their order is that of the tables' rows
                "comparisons": self.comparisons(name),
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
        model = next((each for each in models if "graft" in self.learner(each)), models[-1])
        return {"dataset": dataset, "model": model}

    def follows_paper(self, dataset: str) -> bool:
        """Whether its figures can stand beside the published ones."""
        entry, models = self.datasets[dataset], self.models(dataset)
        protocol = [entry[key] for key in ("missing", "encoding", "train_fraction", "folds")]
        return (
            protocol == ["drop", "c45", 0.8, 0]
            and self.config["compressor"] == "compress"
            and all(
                name in models and self.learner(name) == it for name, it in _PAPER_MODELS.items()
            )
        )

    def settings(self) -> dict[str, Any]:
        """What the results depend on, for the record. It leaves out how the work was arranged."""
        keys = "study", "seed", "splits", "compressor", "measures", "selection", "prediction"
        used = [model for name in self.datasets for model in self.learners_needed(name)]
        return {
            **{key: self.config[key] for key in keys},
            "learners": {model: self.learner(model) for model in used},
            "datasets": {
                name: {
                    **{key: entry[key] for key in sorted(entry.keys() - _SOURCE_KEYS - {"names"})},
                    "sha256": self.checksums[name],
                    "follows_paper": self.follows_paper(name),
                }
                for name, entry in self.datasets.items()
            },
        }
