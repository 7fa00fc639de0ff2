"""The jobs that a config asks for.

A job applies one *model*, which is a learner of the config, to one *data set*, on one *chunk* of
its splits. If a setting is swept, each variant is a model or data set of its own (see `sweeps`).
Only the `entries` are as in the catalogue, since a data set's variants share one cleaned table.

`stage_settings` says what each stage is told, and `outputs` what the study leaves for people.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from occamtree import plugins
from occamtree.complexity.measures import MEASURES, measure_named
from occamtree.errors import InputError, listed, unknown
from occamtree.learners import LEARNERS
from occamtree.study.catalogue import checksums, dataset_entries
from occamtree.study.config import Config, complete_config, without
from occamtree.study.evidence import collections, comparisons, families
from occamtree.study.learners import planned_learners, variants_of
from occamtree.study.sweeps import base_name, variants

_CONSTANT_STAGES = ("clean", "split", "train", "graft", "serialize", "compress", "evaluate")


class Plan:
    """A checked config, with its data sets, models and chunks spelled out."""

    def __init__(self, config: Mapping[str, Any], files: Sequence[Path], root: Path) -> None:
        """`config` came from `files` and the command line. `root` is the workflow's folder."""
        self.root = root
        self.config = complete_config(config, files, root)
        self.study: str = self.config["study"]
        self.learners = planned_learners(self.config["learners"])
        self.entries = dataset_entries(self.config)
        self.checksums = {name: checksums(name, entry) for name, entry in self.entries.items()}
        self.datasets = self._dataset_variants()
        self.chunks = self._chunks()

        self._check_comparisons()
        for name in self.plugins():
            plugins.check_exists(name)
        if self.is_pooled:
            self._check_pool()

    @property
    def is_pooled(self) -> bool:
        """Whether each split has a pool of several trees from each learner."""
        return self.config["pool"] > 1

    def jobs(self) -> list[dict[str, str]]:
        """Return the wildcards of each job."""
        return [
            {"dataset": dataset, "model": model, "chunk": chunk}
            for dataset in self.datasets
            for model, chunk in product(self.models(dataset), self.chunks)
        ]

    def stages(self) -> list[str]:
        """Return the stages that the result tables depend on."""
        optional = set()
        for dataset in self.datasets:
            optional.update(self.measuring_stages(dataset))
        stages = [*_CONSTANT_STAGES, *sorted(optional)]
        if self.predicted_datasets():
            stages.append("predict")
        return [*stages, "aggregate"]

    def measuring_stages(self, dataset: str) -> list[str]:
        """Return the stages that run on a data set only because one of its measures needs them."""
        stages = [measure_named(name).stage for name in self.all_measures(dataset)]
        return [stage for stage in stages if stage]

    def predicted_datasets(self) -> list[str]:
        """Return the data sets on which rows are predicted by compression."""
        if not self.config["prediction"]:
            return []
        return [name for name, entry in self.datasets.items() if entry["task"] == "classification"]

    def plugins(self) -> list[str]:
        """Return the `module:object` of each piece of the user's own code that the study runs."""
        names = {self.config["compressor"]}
        for dataset in self.datasets:
            names.add(self.encoding(dataset))
            names.update(self.all_measures(dataset))
            names.update(self.estimator(model) for model in self.models(dataset))
        return sorted(name for name in names if plugins.is_plugin(name))

    def models(self, dataset: str) -> list[str]:
        return self.datasets[dataset]["models"]

    def is_grafted(self, model: str) -> bool:
        return "extends" in self.learners[model]

    def base_of(self, model: str) -> str:
        """Return the model that `train` makes, and that `graft` extends if this one is grafted."""
        return self.learners[model].get("extends", model)

    def whole_learner(self, model: str) -> Config:
        """Return a model's estimator and all its parameters, grafting among them."""
        return self.learners[self.base_of(model)] | without(self.learners[model], {"extends"})

    def estimator(self, model: str) -> str:
        return self.whole_learner(model)["estimator"]

    def encoding(self, dataset: str) -> str:
        return self.datasets[dataset]["encoding"]

    def all_measures(self, dataset: str) -> list[str]:
        """Return every measure that is computed on a data set, once each."""
        always = [name for name, measure in MEASURES.items() if measure.always_recorded]
        judged = self._applicable(self.config["measures"], dataset)
        selecting = self._applicable(self.config["selection"], dataset)
        return list(dict.fromkeys([*always, *judged, *selecting]))

    def questions(self) -> dict[str, Config]:
        """Return what is asked of each data set, and how it counts as `evidence`."""
        family_of = families(self.entries, self.checksums)
        collection_of = collections(self.entries)
        questions = {}
        for dataset in self.datasets:
            entry_name = base_name(dataset)
            models = self.entries[entry_name]["models"]
            questions[dataset] = {
                "comparisons": comparisons(models, self.config, self.learners),
                "measures": self._applicable(self.config["measures"], dataset),
                "selection": self._applicable(self.config["selection"], dataset),
                "family": family_of[entry_name],
                "collection": collection_of[entry_name],
            }
        return questions

    def _applicable(self, measures: list[str], dataset: str) -> list[str]:
        """Return those of the measures that are defined for the data set's task."""
        task = self.datasets[dataset]["task"]
        return [name for name in measures if task in measure_named(name).tasks]

    def _dataset_variants(self) -> dict[str, Config]:
        """Return the entry of each variant of each data set, with its models' variants."""
        datasets = {}
        for name, entry in self.entries.items():
            models = self._model_variants(name, entry)
            sweepable = [] if entry["folds"] else ["train_fraction"]
            datasets.update(variants(name, entry | {"models": models}, sweepable))
        return datasets

    def _model_variants(self, dataset: str, entry: Config) -> list[str]:
        """Return the variants of an entry's models, which must exist and suit its task."""
        models = []
        for model in entry["models"]:
            if model not in self.config["learners"]:
                raise unknown("model", model, self.config["learners"])
            model_variants = variants_of(model, self.learners)
            built_in = LEARNERS.get(self.estimator(model_variants[0]))
            if built_in and built_in.task != entry["task"]:
                raise InputError(
                    f"model {model!r} cannot do the {entry['task']} of data set {dataset!r}"
                )
            models += model_variants
        return models

    def _chunks(self) -> list[str]:
        """Return `first-last` for each chunk. Each tree of a pool counts as a split."""
        n_splits = self.config["splits"] * self.config["pool"]
        chunk_size = self.config["chunk"]
        chunks = []
        for first in range(0, n_splits, chunk_size):
            last = min(first + chunk_size, n_splits) - 1
            chunks.append(f"{first}-{last}")
        return chunks

    def _check_comparisons(self) -> None:
        for pair in self.config["comparisons"]:
            if not any(set(pair) <= set(entry["models"]) for entry in self.entries.values()):
                raise InputError(
                    f"comparisons: no data set has both {listed(pair)} among its models"
                )

    def _check_pool(self) -> None:
        """Refuse whatever assumes that a learner has one tree for each split."""
        unfit = [key for key in ("comparisons", "selection", "prediction") if self.config[key]]
        for dataset in self.datasets:
            measures = self.all_measures(dataset)
            unfit += [name for name in measures if measure_named(name).stage == "validate"]
        if any(self.is_grafted(job["model"]) for job in self.jobs()):
            unfit.append("grafting")
        if unfit:
            raise InputError(f"pool compares one learner's trees; leave out {unfit[0]}")
