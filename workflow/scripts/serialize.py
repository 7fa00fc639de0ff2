"""Write each split's blocks as text, all in one file."""

from occamtree.complexity.blocks import blocks_of
from occamtree.complexity.encodings import encoding_named
from occamtree.data.table import Table
from occamtree.models.predictor import Predictor
from occamtree.study.files import Split, read_splits, write_texts
from occamtree.study.tree_archive import read_models


def run(table: str, splits: str, trees: str, texts: str, rows: str, encoding: str) -> None:
    data = Table.load(table)
    encoder = encoding_named(encoding)(data.columns(labelled=rows != "unlabelled"))

    def text(split: Split, model: Predictor) -> tuple[int, bytes]:
        chosen = split.train if rows == "train" else split.test
        blocks = [chosen[block] for block in blocks_of(model.leaves(data.X[chosen]))]
        return split.number, encoder.text(blocks)

    write_texts(texts, map(text, read_splits(splits), read_models(trees, data.schema)))
