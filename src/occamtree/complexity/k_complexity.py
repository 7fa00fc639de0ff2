"""Paul's K-complexity: the compressed size of the blocks that a tree forms."""

import numpy as np

from occamtree.complexity.blocks import block_numbers, blocks_of
from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.encodings import encoding_named
from occamtree.complexity.table_code import Columns, TableCode


def text_of(columns: Columns, leaves: np.ndarray, encoding: str) -> bytes:
    """Write the rows as text, block by block. `leaves` has each row's leaf."""
    encoder = encoding_named(encoding)(columns)
    return encoder.text(blocks_of(leaves))


def size_of(
    columns: Columns, leaves: np.ndarray, compressor: str, encoding: str = "exact"
) -> float:
    """Return the compressed size in bytes of the blocks. `leaves` has each row's leaf."""
    method = compressor_named(compressor)
    if method.reads_cells:
        return TableCode(columns, block_numbers(leaves)).size()
    return method.k_complexity(text_of(columns, leaves, encoding))
