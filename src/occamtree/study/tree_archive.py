"""Many models in one .npz file, in batches, so that memory does not grow with their number.

Only what a prediction needs is kept. In batch N, the arrays of all the trees lie end to end in
`nodes_N`, `values_N`, `subsets_N` and `outputs_N`, and `sizes_N` says how to part them. Another
library's model is pickled, in a batch of its own.
"""

import pickle
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from occamtree import plugins
from occamtree.data.table import Schema
from occamtree.files import LOADING_ARRAYS, PathLike
from occamtree.models.model import Model
from occamtree.models.predictor import Predictor
from occamtree.study.files import drafted
from occamtree.trees.outputs import ScoredTree
from occamtree.trees.tree import NODE, Tree

_BATCH_BYTES = 4_000_000

Batch = dict[str, np.ndarray]
ArrayReader = Callable[[str], np.ndarray]


def write_models(path: PathLike, models: Iterable[Predictor]) -> None:
    """The models must all come from one learner."""
    with drafted(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for number, batch in enumerate(_batches(models)):
            for name, array in batch.items():
                with archive.open(f"{name}_{number}.npy", "w", force_zip64=True) as file:
                    np.save(file, array)


def read_models(path: PathLike, schema: Schema) -> Iterator[Predictor]:
    """The models in the order in which they were written."""
    with np.load(path) as file:

        def read(name: str) -> np.ndarray:
            with LOADING_ARRAYS:
                return file[name]

        n_batches = len({name.rpartition("_")[2] for name in file.files})
        if "pickle_0" in file:
            plugins.load(read("estimator_0").item())  # so that pickle finds a user's class
            for number in range(n_batches):
                yield pickle.loads(read(f"pickle_{number}").data)
            return
        link = read("link_0").item()
        costs = read("costs_0") if "costs_0" in file else None
        for number in range(n_batches):
            trees = _trees_of_batch(read, number)
            for n_trees in read(f"n_trees_{number}").tolist():
                of_model = tuple(islice(trees, n_trees))
                yield Model(schema=schema, trees=of_model, link=link, costs=costs)


def _trees_of_batch(read: ArrayReader, number: int) -> Iterator[ScoredTree]:
    """Part one batch's arrays into its trees, undoing `_end_to_end`."""
    nodes = read(f"nodes_{number}").view(NODE)
    values = read(f"values_{number}")
    subsets = read(f"subsets_{number}")
    outputs = read(f"outputs_{number}")
    first_node = 0
    first_level = 0
    for n_nodes, n_levels in read(f"sizes_{number}").tolist():
        span = slice(first_node, first_node + n_nodes)
        tree = Tree(nodes[span], values[span], subsets[first_level : first_level + n_levels])
        yield ScoredTree(tree, outputs[span])
        first_node += n_nodes
        first_level += n_levels


def _batches(models: Iterable[Predictor]) -> Iterator[Batch]:
    """Group the models into batches of about `_BATCH_BYTES`, to hold one in memory at a time."""
    waiting: list[Model] = []
    n_bytes = 0
    for model in models:
        if not isinstance(model, Model):
            yield _pickled(model)
            continue
        waiting.append(model)
        for tree, outputs, _ in model.trees:
            n_bytes += outputs.nbytes + sum(array.nbytes for array in tree)
        if n_bytes > _BATCH_BYTES:
            yield _end_to_end(waiting)
            waiting = []
            n_bytes = 0
    if waiting:
        yield _end_to_end(waiting)


def _pickled(model: Predictor) -> Batch:
    with plugins.blame(model.estimator):
        content = pickle.dumps(model)
    return {"estimator": np.array(model.estimator), "pickle": np.frombuffer(content, np.uint8)}


def _end_to_end(models: list[Model]) -> Batch:
    """Join the models' arrays into one batch. The first model's link and costs stand for all."""
    scored_trees = [scored for model in models for scored in model.trees]
    trees = [scored.tree for scored in scored_trees]
    batch = {
        "link": np.array(models[0].link),
        "n_trees": np.array([len(model.trees) for model in models]),
        "sizes": np.array([(len(tree.nodes), len(tree.subsets)) for tree in trees]),
        # As bytes, since `concatenate` would leave the padding between fields to chance.
        "nodes": np.frombuffer(b"".join(tree.nodes.tobytes() for tree in trees), NODE),
        "values": np.concatenate([tree.values for tree in trees]),
        "subsets": np.concatenate([tree.subsets for tree in trees]),
        "outputs": np.concatenate([scored.outputs for scored in scored_trees]),
    }
    if models[0].costs is not None:
        batch["costs"] = models[0].costs
    return batch
