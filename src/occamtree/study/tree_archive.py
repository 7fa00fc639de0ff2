"""Many models in one .npz file, in batches, so that memory does not grow with their number."""

import pickle
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from occamtree import plugins
from occamtree.data.table import Schema
from occamtree.files import LOADING_ARRAYS, PathLike
from occamtree.models.from_sklearn import SklearnModel
from occamtree.models.model import Model, Predictor
from occamtree.trees.tree import NODE, Tree

_BATCH_BYTES = 4_000_000


def write_models(path: PathLike, models: Iterable[Predictor]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for number, batch in enumerate(_batches(models)):
            for name, array in _arrays(batch).items():
                with archive.open(f"{name}_{number}.npy", "w", force_zip64=True) as file:
                    np.save(file, array)


def read_models(path: PathLike, schema: Schema) -> Iterator[Predictor]:
    with np.load(path) as file:

        def read(name: str) -> np.ndarray:
            with LOADING_ARRAYS:
                return file[name]

        if "pickle_0" in file:
            plugins.load(read("estimator_0").item())  # so that pickle finds a user's class
            yield from (pickle.loads(read(f"pickle_{n}").data) for n in range(len(file.files) // 2))
            return
        decisions: dict[str, Any] = {}
        if "costs_0" in file:
            decisions = {
                "costs": read("costs_0"),
                "parameters": {"smoothing": read("smoothing_0").item()},
            }
        for number in range(sum(name.startswith("sizes") for name in file.files)):
            nodes, values, subsets = (read(f"{name}_{number}") for name in Tree._fields)
            nodes, start, subset = nodes.view(NODE), 0, 0
            for size, n_levels in read(f"sizes_{number}").tolist():
                own = slice(start, start + size)
                tree = Tree(nodes[own], values[own], subsets[subset : subset + n_levels])
                yield Model(schema=schema, tree=tree, **decisions)
                start, subset = start + size, subset + n_levels


def _arrays(batch: list[Predictor]) -> dict[str, np.ndarray]:
    if isinstance(model := batch[0], SklearnModel):
        with plugins.blame(model.estimator):
            pickled = np.frombuffer(pickle.dumps(model), np.uint8)
        return {"estimator": np.array(model.estimator), "pickle": pickled}
    trees = [model.single_tree() for model in batch]
    arrays = {
        "sizes": np.array([(len(tree.nodes), len(tree.subsets)) for tree in trees]),
        "nodes": np.frombuffer(b"".join(tree.nodes.tobytes() for tree in trees), NODE),
        "values": np.concatenate([tree.values for tree in trees]),
        "subsets": np.concatenate([tree.subsets for tree in trees]),
    }
    if isinstance(model, Model) and model.costs is not None:  # they decide its predictions
        arrays |= {"costs": model.costs, "smoothing": np.array(model.parameters["smoothing"])}
    return arrays


def _batches(models: Iterable[Predictor]) -> Iterator[list[Predictor]]:
    batch, size = [], 0
    for model in models:
        batch.append(model)
        size += sum(array.nbytes for array in model.tree or ())
        if size > _BATCH_BYTES or isinstance(model, SklearnModel):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
