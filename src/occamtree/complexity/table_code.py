"""The compressor `table`: a code for blocks that knows their columns and ignores row order.

A row costs -log of its block's share of the rows, and -log of each cell's probability given the
block's other rows. Each column has a *model* for that:

    levels    the block's counts, plus 2 rows spread as in the whole table
    numbers   standardised, and normal with a normal-inverse-gamma prior

These models are exchangeable, so a block's total has a closed form. Lengths are worked out in
nats. A block of n rows, of which c have a level whose prior count is p, costs

    ln Γ(n + 2) - ln Γ(2) - Σ over levels (ln Γ(c + p) - ln Γ(p))

For n standardised numbers z, let the prior give the mean the weight k, and the variance the shape
a and the rate b. The block then costs

    ln Γ(a) - ln Γ(a + n/2) - a ln b + (ln ((k + n) / k) + n ln (2π / r²)) / 2
        + (a + n/2) ln (b + S/2),      with the scatter S = Σ z² - (Σ z)² / (k + n) + n r²/12

A number stands for an interval as wide as its column's *resolution* r. Adding r²/12 for each row
to the scatter makes density times r a lower bound on that interval's probability, by Jensen's
inequality. So the lengths meet Kraft's inequality even where a block is constant.

A model's *header* is what the receiver must be told of its prior. The block after the last is an
*empty block*, against which a new row can be measured alone.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

from occamtree.data.encode import as_decimals
from occamtree.data.table import Attribute

Columns = Sequence[tuple[Attribute, np.ndarray]]

# Each prior counts for so many rows.
_LEVEL_PRIOR_ROWS = 2.0
_MEAN_PRIOR_ROWS = 0.1
_VARIANCE_PRIOR_ROWS = 3.0
_PRIOR_VARIANCE = 0.1  # within a block, as a share of the column's

_NATS_PER_BYTE = 8 * math.log(2)
_BYTES_PER_DOUBLE = 8
_FARTHEST_Z = 1e100  # so that its square does not overflow
_SIGNIFICANT_DIGITS = 14  # of a double, which are clear of its rounding error
_SMALLEST_EXPONENT = -300  # of a power of ten that does not underflow


class TableCode:
    """The code of a table whose rows are in the numbered blocks. Sizes are in bytes."""

    def __init__(self, columns: Columns, blocks: np.ndarray) -> None:
        self._block_rows = np.bincount(blocks)
        self._models_by_column = [
            _models_of(attribute, cells, blocks) for attribute, cells in columns
        ]

    def size(self) -> float:
        """Return the size of the whole table: the headers, which rows share a block, and cells."""
        header_nats = sum(model.header_nats for model in self._models())
        # Blocks of n1, n2, ... rows have the probability (n1 - 1)! (n2 - 1)! ... / n!.
        n_rows = self._block_rows.sum()
        partition_nats = math.lgamma(n_rows + 1) - math.fsum(gammaln(self._block_rows))
        return (header_nats + partition_nats) / _NATS_PER_BYTE + math.fsum(self.block_sizes())

    def block_sizes(self) -> np.ndarray:
        """Return the size of each block's cells."""
        nats = np.sum([model.nats() for model in self._models()], axis=0)
        return nats / _NATS_PER_BYTE

    def added(self, cells: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """Return what a new row adds to the size, by block of `blocks` and row of `cells`.

        The rows may lack the last columns, such as the target.
        """
        block_weights = np.append(self._block_rows, 1)  # the empty block counts as one row
        shares = block_weights[blocks] / block_weights.sum()
        nats = np.repeat(-np.log(shares)[:, None], len(cells), axis=1)
        for models, column in zip(self._models_by_column, cells.T, strict=False):
            for model in models:
                nats += model.added(column, blocks)
        return nats / _NATS_PER_BYTE

    def _models(self) -> list["Levels | Numbers"]:
        return [model for models in self._models_by_column for model in models]


def _models_of(
    attribute: Attribute, cells: np.ndarray, blocks: np.ndarray
) -> list["Levels | Numbers"]:
    """Return the one or two models that together code a column."""
    if attribute.discrete:
        return [Levels(cells, blocks, attribute.levels)]

    lowest = np.fmin.reduce(cells)
    highest = np.fmax.reduce(cells)
    varies = lowest < highest  # false too if every cell is missing
    if not varies:  # the one value is a level
        return [_KnownOrMissing(cells, blocks, names=[attribute.text(highest)])]

    numbers = Numbers(cells, blocks, single_precision=attribute.precision == 32)
    if np.isnan(cells).any():
        return [numbers, _KnownOrMissing(cells, blocks, names=[""])]
    return [numbers]


class Levels:
    """The model of a column of levels. A missing value is one more level, the last."""

    def __init__(self, cells: np.ndarray, blocks: np.ndarray, names: Sequence[str]) -> None:
        self._n_levels = len(names) + 1
        levels = self._levels_of(cells)
        level_rows = np.bincount(levels, minlength=self._n_levels)
        self._prior_counts = _LEVEL_PRIOR_ROWS * level_rows / len(cells)
        self._block_rows = np.bincount(blocks)

        # Most pairs of a block and a level may have no rows, so only the others are kept.
        pairs = blocks * self._n_levels + levels
        self._pairs, self._pair_rows = np.unique(pairs, return_counts=True)

        # The header has the name, a separator and the count of each level that occurs.
        all_names = [*names, ""]
        used_names = [all_names[level] for level in np.flatnonzero(level_rows).tolist()]
        name_bytes = sum(len(name.encode()) + 1 for name in used_names)
        self.header_nats = name_bytes * _NATS_PER_BYTE + len(used_names) * math.log(len(cells))

    def nats(self) -> np.ndarray:
        """Return the length of each block's cells."""
        blocks, levels = np.divmod(self._pairs, self._n_levels)
        priors = self._prior_counts[levels]
        pair_terms = gammaln(self._pair_rows + priors) - gammaln(priors)
        block_terms = gammaln(self._block_rows + _LEVEL_PRIOR_ROWS) - gammaln(_LEVEL_PRIOR_ROWS)
        return block_terms - np.bincount(blocks, weights=pair_terms)

    def added(self, cells: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """Return the length of a new cell, by block and cell.

        A level that the table lacks tells no block from another, so it costs nothing in any.
        """
        levels, level_of_cell = np.unique(self._levels_of(cells), return_inverse=True)
        counts = self._count_rows(blocks, levels) + self._prior_counts[levels]
        block_rows = np.append(self._block_rows, 0)  # with the empty block
        probabilities = counts / (block_rows[blocks, None] + _LEVEL_PRIOR_ROWS)
        nats = -np.log(np.where(counts > 0, probabilities, 1))
        return nats[:, level_of_cell]

    def _levels_of(self, cells: np.ndarray) -> np.ndarray:
        return np.nan_to_num(cells, nan=self._n_levels - 1).astype(np.int64)

    def _count_rows(self, blocks: np.ndarray, levels: np.ndarray) -> np.ndarray:
        """Return the number of training rows, by block of `blocks` and level of `levels`."""
        pairs = blocks[:, None] * self._n_levels + levels
        positions = np.searchsorted(self._pairs, pairs).clip(max=len(self._pairs) - 1)
        has_rows = self._pairs[positions] == pairs
        return np.where(has_rows, self._pair_rows[positions], 0)


class _KnownOrMissing(Levels):
    """The model of whether each number is known, as a column with the one level "known"."""

    def _levels_of(self, cells: np.ndarray) -> np.ndarray:
        return np.isnan(cells).astype(np.int64)


class Numbers:
    """The model of the known cells of a column of numbers, which must not all be equal."""

    header_nats = 3 * _BYTES_PER_DOUBLE * _NATS_PER_BYTE  # its mean, deviation and resolution

    def __init__(self, cells: np.ndarray, blocks: np.ndarray, single_precision: bool) -> None:
        rows = np.flatnonzero(~np.isnan(cells))
        rows = rows[cells[rows].argsort()]  # so that not even rounding depends on row order
        values = cells[rows]

        self._scale = np.abs(values).max()  # dividing by it keeps squares within range
        scaled = values / self._scale
        self._mean = scaled.mean()
        self._deviation = scaled.std()
        decimals = as_decimals(values) if single_precision else values
        self._resolution = _resolution(decimals) / (self._scale * self._deviation)

        z = self._standardised(values)
        block_of_value = blocks[rows]
        n_blocks = blocks.max() + 2  # with the empty block
        self._counts = np.bincount(block_of_value, minlength=n_blocks).astype(float)
        self._sums = np.bincount(block_of_value, weights=z, minlength=n_blocks)
        self._squares = np.bincount(block_of_value, weights=z * z, minlength=n_blocks)

    def nats(self) -> np.ndarray:
        """Return the length of each block's cells, without the empty block."""
        return self._nats(self._counts, self._sums, self._squares)[:-1]

    def added(self, cells: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """Return the length of a new cell, by block and cell. A missing one costs nothing here."""
        n = self._counts[blocks, None]
        sums = self._sums[blocks, None]
        squares = self._squares[blocks, None]
        z = self._standardised(cells)
        growth = self._nats(n + 1, sums + z, squares + z * z) - self._nats(n, sums, squares)
        return np.where(np.isnan(z), 0, growth)

    def _standardised(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            z = (values / self._scale - self._mean) / self._deviation
        return z.clip(-_FARTHEST_Z, _FARTHEST_Z)

    def _nats(self, n: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """Return the length of `n` standardised numbers, from their sum and sum of squares."""
        prior_shape = _VARIANCE_PRIOR_ROWS / 2
        prior_rate = _VARIANCE_PRIOR_ROWS * _PRIOR_VARIANCE / 2
        shape = prior_shape + n / 2
        mean_weight = _MEAN_PRIOR_ROWS + n
        # Rounding to steps of size h adds a variance of h**2 / 12, that of an even spread.
        scatter = squares - sums * sums / mean_weight + n * self._resolution**2 / 12

        variance_nats = gammaln(prior_shape) - gammaln(shape) - prior_shape * math.log(prior_rate)
        mean_nats = np.log(mean_weight / _MEAN_PRIOR_ROWS) / 2
        digit_nats = n * math.log(math.tau / self._resolution**2) / 2
        scatter_nats = shape * np.log(prior_rate + scatter / 2)
        return variance_nats + (mean_nats + digit_nats) + scatter_nats


def _resolution(values: np.ndarray) -> float:
    """Return the widest decimal step that divides every difference between the values.

    The values are first rounded to 14 significant digits of the largest.
    """
    digits_before_point = math.ceil(math.log10(np.abs(values).max()))
    last_digit = 10.0 ** max(digits_before_point - _SIGNIFICANT_DIGITS, _SMALLEST_EXPONENT)
    integers = np.rint(values / last_digit).astype(np.int64)
    common_step = int(np.gcd.reduce(np.diff(integers)))  # 0 if rounding made them all equal
    return max(common_step, 1) * last_digit
