"""Write each split's blocks as a text file."""

import zlib
from pathlib import Path

from occamtree.complexity.blocks import Lines
from occamtree.data.table import Table
from occamtree.study.forest import read_trees
from occamtree.study.records import read_splits, write_json
from occamtree.trees.route import apply


def run(
    table: Path, splits: Path, trees: Path, index_file: Path, rows: str, encoding: str
) -> list[Path]:
    for outdated in index_file.parent.iterdir():
        outdated.unlink()
    data = Table.load(table)
    lines, written = Lines.of(data, encoding, labelled=rows != "unlabelled"), []
    for split, tree in zip(read_splits(splits), read_trees(trees), strict=True):
        chosen = split.train if rows == "train" else split.test
        text, name = lines.blocks_text(chosen, apply(tree, data.X[chosen])), f"{split.number}.txt"
        index_file.with_name(name).write_bytes(text)
        # The checksum makes the index change whenever a text does, which is what Snakemake sees.
        written.append({"split": split.number, "file": name, "crc32": zlib.crc32(text)})
    write_json(index_file, written)
    return [index_file.with_name(str(each["file"])) for each in written]
