"""The compressor `table`: a code for blocks that knows their columns and ignores row order.

A row costs -log of its block's share of the rows, and -log of each cell's probability given the
block's other rows. These are exchangeable models, so a block's total has a closed form.

    levels    the block's counts, plus 2 rows spread as in the whole table
    numbers   standardised, and normal with a normal-inverse-gamma prior

A number stands for an interval as wide as its column's resolution r. Adding r²/12 for each row to
the sum of squares makes density times r a lower bound on that interval's probability, by Jensen's
inequality. So the lengths meet Kraft's inequality even where a block is constant.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import gammaln

from occamtree.data.encode import as_decimals
from occamtree.data.table import Attribute

Columns = Sequence[tuple[Attribute, np.ndarray]]

_LEVEL_ROWS = 2.0
_MEAN_ROWS, _VARIANCE_ROWS, _VARIANCE = 0.1, 3.0, 0.1  # the prior of a standardised number
_NATS_PER_BYTE = 8 * math.log(2)


class Levels:
    """A column of levels. A missing value is one more."""

    def __init__(self, cells: np.ndarray, blocks: np.ndarray, names: Sequence[str]) -> None:
        self.width = len(names) + 1
        codes = self.codes(cells)
        totals = np.bincount(codes, minlength=self.width)
        self.prior, self.sizes = _LEVEL_ROWS * totals / len(cells), np.bincount(blocks)
        self.pairs, self.counts = np.unique(blocks * self.width + codes, return_counts=True)
        used = [name for name, total in zip([*names, ""], totals, strict=True) if total]
        self.header = sum(len(name.encode()) + 1 for name in used) * _NATS_PER_BYTE
        self.header += len(used) * math.log(len(cells))

    def codes(self, cells: np.ndarray) -> np.ndarray:
        return np.nan_to_num(cells, nan=self.width - 1).astype(np.int64)

    def nats(self) -> np.ndarray:
        """By block."""
        blocks, prior = self.pairs // self.width, self.prior[self.pairs % self.width]
        saved = np.bincount(blocks, gammaln(self.counts + prior) - gammaln(prior))
        return gammaln(self.sizes + _LEVEL_ROWS) - gammaln(_LEVEL_ROWS) - saved

    def added(self, cells: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """By block and new cell. A level that the table lacks costs nothing in any block."""
        seen, codes = np.unique(self.codes(cells), return_inverse=True)
        pairs = blocks[:, None] * self.width + seen
        at = np.searchsorted(self.pairs, pairs).clip(max=len(self.pairs) - 1)
        counts = self.counts[at] * (self.pairs[at] == pairs) + self.prior[seen]
        shares = counts / (np.append(self.sizes, 0)[blocks, None] + _LEVEL_ROWS)
        return -np.log(np.where(counts > 0, shares, 1))[:, codes]


class Numbers:
    """The known cells of a column of numbers."""

    header = 3 * 8 * _NATS_PER_BYTE  # its mean, deviation and resolution

    def __init__(self, cells: np.ndarray, blocks: np.ndarray, single: bool) -> None:
        known = np.flatnonzero(~np.isnan(cells))
        known = known[cells[known].argsort()]  # so that not even rounding depends on row order
        values, n_blocks, blocks = cells[known], blocks.max() + 2, blocks[known]
        self.unit = np.abs(values).max()  # keeps squares within range
        self.mean, self.deviation = (values / self.unit).mean(), (values / self.unit).std()
        z = self._standardised(values)
        self.step = _resolution(as_decimals(values) if single else values)
        self.step /= self.unit * self.deviation
        self.moments = [np.bincount(blocks, z**power, n_blocks) for power in range(3)]

    def nats(self) -> np.ndarray:
        return self._nats(*self.moments)[:-1]

    def added(self, cells: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        (n, sums, squares), z = (m[blocks, None] for m in self.moments), self._standardised(cells)
        grown = self._nats(n + 1, sums + z, squares + z * z) - self._nats(n, sums, squares)
        return np.where(np.isnan(z), 0, grown)

    def _standardised(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return ((values / self.unit - self.mean) / self.deviation).clip(-1e100, 1e100)

    def _nats(self, n: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
        shape, rate, weight = _VARIANCE_ROWS / 2, _VARIANCE_ROWS * _VARIANCE / 2, _MEAN_ROWS + n
        scatter = squares - sums * sums / weight + n * self.step**2 / 12
        fixed = gammaln(shape) - gammaln(shape + n / 2) - shape * math.log(rate)
        fixed += (np.log(weight / _MEAN_ROWS) + n * math.log(math.tau / self.step**2)) / 2
        return fixed + (shape + n / 2) * np.log(rate + scatter / 2)


class TableCode:
    """The code of a table whose rows are in the numbered blocks. Sizes are in bytes."""

    def __init__(self, columns: Columns, blocks: np.ndarray) -> None:
        self.sizes = np.bincount(blocks)
        self._parts = [list(_models(*column, blocks)) for column in columns]

    def block_sizes(self) -> np.ndarray:
        """The cells of each block."""
        return np.sum([each.nats() for part in self._parts for each in part], 0) / _NATS_PER_BYTE

    def size(self) -> float:
        """The priors, which rows share a block, and the cells."""
        header = sum(each.header for part in self._parts for each in part)
        partition = math.lgamma(self.sizes.sum() + 1) - math.fsum(gammaln(self.sizes))
        return (header + partition) / _NATS_PER_BYTE + math.fsum(self.block_sizes())

    def added(self, cells: np.ndarray, blocks: np.ndarray) -> np.ndarray:
        """By block and new row, what the row adds. The block after the last is an empty one.

        The rows may lack the last columns, such as the target.
        """
        shares = np.append(self.sizes, 1)[blocks] / (self.sizes.sum() + 1)
        nats = np.repeat(-np.log(shares)[:, None], len(cells), axis=1)
        for part, column in zip(self._parts, cells.T, strict=False):
            for each in part:
                nats += each.added(column, blocks)
        return nats / _NATS_PER_BYTE


class _Gaps(Levels):
    """Whether each number is known."""

    def codes(self, cells: np.ndarray) -> np.ndarray:
        return np.isnan(cells).astype(np.int64)


def _models(
    attribute: Attribute, cells: np.ndarray, blocks: np.ndarray
) -> Iterator[Levels | Numbers]:
    if attribute.discrete:
        yield Levels(cells, blocks, attribute.levels)
    elif np.fmin.reduce(cells) < np.fmax.reduce(cells):
        yield Numbers(cells, blocks, attribute.precision == 32)
        if np.isnan(cells).any():
            yield _Gaps(cells, blocks, [""])
    else:  # the one value is a level
        yield _Gaps(cells, blocks, [attribute.text(np.fmax.reduce(cells))])


def _resolution(values: np.ndarray) -> float:
    """The widest decimal step between the values, to 14 significant digits of the largest."""
    power = max(math.ceil(math.log10(np.abs(values).max())) - 14, -300)
    steps = np.rint(values / 10.0**power).astype(np.int64)
    return max(int(np.gcd.reduce(np.diff(steps))), 1) * 10.0**power
