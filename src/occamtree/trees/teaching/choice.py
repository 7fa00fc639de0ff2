"""Choosing a size by its loss on held-out rows. Each doubling of the size must pay a price.

The *gain* is the loss of a constant less the loss of the best size. Up to a page, a doubling costs
a share of the gain, so a weak signal gets as many leaves as a strong one. That share falls with the
root of the rows, as the noise in the losses does. Past a page, a doubling costs a fixed share of
the constant's whole loss, which only a large improvement can pay.
"""

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.teaching.settings import Settings


def priced_losses(
    sizes: np.ndarray, losses: np.ndarray, table: Table, settings: Settings
) -> np.ndarray:
    """Each size's loss plus the price of its doublings. The first size is 1."""
    gain = losses[0] - losses.min()
    price = settings.price if table.schema.target.discrete else settings.price_for_numbers
    price_within_page = price / np.sqrt(len(table)) * gain
    price_past_page = settings.price_past_page * losses[0]
    doublings = np.log2(sizes)
    within_page = np.minimum(doublings, np.log2(settings.page))
    return losses + price_within_page * within_page + price_past_page * (doublings - within_page)
