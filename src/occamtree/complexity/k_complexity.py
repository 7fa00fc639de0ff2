"""Paul's K-complexity: the compressed size of the blocks that a tree forms."""

import numpy as np

from occamtree.complexity.blocks import block_numbers, blocks_of
from occamtree.complexity.compressors import TABLE, compressor_named
from occamtree.complexity.encodings import encoding_named
from occamtree.complexity.table_code import Columns, TableCode


def text_of(columns: Columns, leaves: np.ndarray, encoding: str) -> bytes:
    return encoding_named(encoding)(columns).text(blocks_of(leaves))


def size_of(
    columns: Columns, leaves: np.ndarray, compressor: str, encoding: str = "exact"
) -> float:
    if compressor == TABLE:
        return TableCode(columns, block_numbers(leaves)).size()
    return compressor_named(compressor).k_complexity(text_of(columns, leaves, encoding))
