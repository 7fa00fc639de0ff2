"""Write each split's blocks as text, all in one archive."""

from zipfile import ZipFile, ZipInfo

from occamtree.complexity.blocks import blocks_of
from occamtree.complexity.encodings import encoding_named
from occamtree.data.table import Table
from occamtree.study.files import read_splits
from occamtree.study.tree_archive import read_models


def run(table: str, splits: str, trees: str, texts: str, rows: str, encoding: str) -> None:
    data = Table.load(table)
    encoder = encoding_named(encoding)(data.columns(labelled=rows != "unlabelled"))
    with ZipFile(texts, "w") as archive:
        for split, model in zip(read_splits(splits), read_models(trees, data.schema), strict=True):
            chosen = split.train if rows == "train" else split.test
            blocks = [chosen[block] for block in blocks_of(model.leaves(data.X[chosen]))]
            archive.writestr(ZipInfo(f"{split.number}.txt"), encoder.text(blocks))  # undated
