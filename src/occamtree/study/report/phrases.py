"""Numbers and lists as parts of sentences."""

from collections.abc import Iterable

import pandas as pd


def in_words(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}" + "s" * int(count != 1)


def span(values: pd.Series, style: str) -> str:
    return " to ".join(dict.fromkeys([format(values.min(), style), format(values.max(), style)]))


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
