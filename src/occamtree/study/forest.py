"""Many trees in one .npz file, in batches, so that memory does not grow with their number."""

import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from occamtree.trees.tree import NODE, Tree

_BATCH_BYTES = 4_000_000


def write_trees(path: Path, trees: Iterable[Tree]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for number, batch in enumerate(_batches(trees)):
            arrays = {
                "sizes": np.array([(len(tree.nodes), len(tree.subsets)) for tree in batch]),
                "nodes": np.frombuffer(b"".join(tree.nodes.tobytes() for tree in batch), NODE),
                "values": np.concatenate([tree.values for tree in batch]),
                "subsets": np.concatenate([tree.subsets for tree in batch]),
            }
            for name, array in arrays.items():
                with archive.open(f"{name}_{number}.npy", "w", force_zip64=True) as file:
                    np.save(file, array)


def read_trees(path: Path) -> Iterator[Tree]:
    with np.load(path) as file:
        for number in range(len(file.files) // 4):
            nodes, values, subsets = (file[f"{name}_{number}"] for name in Tree._fields)
            nodes, start, subset = nodes.view(NODE), 0, 0
            for size, n_levels in file[f"sizes_{number}"].tolist():
                own = slice(start, start + size)
                yield Tree(nodes[own], values[own], subsets[subset : subset + n_levels])
                start, subset = start + size, subset + n_levels


def _batches(trees: Iterable[Tree]) -> Iterator[list[Tree]]:
    batch, size = [], 0
    for tree in trees:
        batch.append(tree)
        size += tree.nodes.nbytes + tree.values.nbytes
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
