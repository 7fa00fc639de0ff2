"""A table as text in cells, for any format to lay out."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd


class Strong(str):
    """A cell that matters."""

    strong = True


class Grid(NamedTuple):
    title: str
    caption: str
    header: list[str]
    groups: dict[str, list[list[str]]]  # the rows under each heading, which may be empty
    labels: int = 1  # how many columns hold names rather than figures

    def shares(self) -> list[float]:
        """Of the page's width, for each column. Headers and long names wrap."""
        rows = [row for own in self.groups.values() for row in own]
        words = [max(title.split() or [""], key=len) for title in self.header]
        widths = [min(max(map(len, column)), 28) + 2 for column in zip(words, *rows, strict=True)]
        return [each / sum(widths) for each in widths]

    def padded(self) -> list[list[str]]:
        """The header, and then every heading and row, in columns of equal width."""
        rows = [self.header]
        for heading, own in self.groups.items():
            rows += [[heading, *[""] * (len(self.header) - 1)]] * bool(heading) + own
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [
            [
                cell.ljust(width) if at < self.labels else cell.rjust(width)
                for at, (cell, width) in enumerate(zip(row, widths, strict=True))
            ]
            for row in rows
        ]


def figure(value: float, style: str) -> str:
    return "n/a" if pd.isna(value) else format(value, style)


def interval(value: float, low: float, high: float, style: str) -> str:
    return figure(value, style) + f" ({low:{style}} to {high:{style}})" * bool(low == low)


def p_cell(p_value: float) -> str:
    return "< 0.001" if p_value < 0.001 else figure(p_value, ".3f")


def marked(cells: Iterable[str], strong: object) -> list[str]:
    return [Strong(each) if strong else each for each in cells]
