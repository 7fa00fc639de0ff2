"""Write each split's blocks as text, all in one file. A block is the rows that share a leaf."""

from occamtree.complexity.blocks import blocks_of
from occamtree.complexity.encodings import encoding_named
from occamtree.data.table import Table
from occamtree.models.predictor import Predictor
from occamtree.study.files import Split, read_splits, write_texts
from occamtree.study.tree_archive import read_models


def run(table: str, splits: str, trees: str, texts: str, rows: str, encoding: str) -> None:
    """Write the blocks of one kind of `rows` to `texts`: train, test or unlabelled."""
    data = Table.load(table)
    columns = data.columns(labelled=rows != "unlabelled")
    encoder = encoding_named(encoding)(columns)

    def text_of(split: Split, model: Predictor) -> bytes:
        row_numbers = split.rows_of_kind(rows)
        leaves = model.leaves(data.X[row_numbers])
        return encoder.text([row_numbers[block] for block in blocks_of(leaves)])

    pairs = zip(read_splits(splits), read_models(trees, data.schema), strict=True)
    write_texts(texts, ((split.number, text_of(split, model)) for split, model in pairs))
