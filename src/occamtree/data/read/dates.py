"""Dates from text."""

import re

import numpy as np
import pandas as pd

from occamtree.data.read.text_column import TextColumn, matches
from occamtree.errors import InputError

UNIT = "datetime64[us]"

_ISO = "ISO8601"
# These formats have spaces because a date's separators are replaced by spaces before parsing.
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S %f")
_SERIAL_ZERO = np.datetime64("1899-12-30", "us")


def parse_dates(cells: TextColumn, known: np.ndarray, date_format: str | None) -> np.ndarray:
    """The date that each `known` text spells, or NaT. Times with a zone become UTC."""
    texts = pd.Series(cells.texts.filter(known).to_pandas())
    found = _parse(texts, date_format) if date_format else np.full(len(texts), "NaT", UNIT)
    # A workbook's own dates arrive in ISO form, whatever format its text has.
    iso = np.isnat(found) & texts.str.match(r"[0-9]{4}(-[0-9]{2}|$|[0-9]{4}$)").to_numpy()
    found[iso] = _parse(texts[iso], _ISO)
    dates = np.full(len(known), "NaT", UNIT)
    dates[known] = found
    if date_format is None and (rest := known & np.isnat(dates)).any():
        dates[rest] = _parse_local(cells, rest)
    if matches(cells.texts, r".*:[0-9.]+ ?[+-][0-9:]{2,5}").any():
        cells.notes.append(f"Converted the times in {cells.name!r} to UTC.")
    return dates


def _parse(texts: pd.Series, date_format: str) -> np.ndarray:
    try:
        dates = pd.to_datetime(texts, format=date_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"{date_format!r} is not a usable date format: {error}") from error
    # pandas reads "now" and "today" as the present, whatever the format.
    return dates.dt.tz_localize(None).mask(texts.isin(["now", "today"])).to_numpy(UNIT, copy=True)


def _parse_local(cells: TextColumn, mask: np.ndarray) -> np.ndarray:
    """Read the masked texts in the one order of day and month that fits most of them."""
    written = pd.Series(cells.texts.filter(mask).to_pandas())
    serial = written.str.fullmatch(r"[0-9]{5}(\.[0-9]+)?").to_numpy()
    if 2 * serial.sum() > len(serial):
        cells.notes.append(f"Read the numbers in {cells.name!r} as a spreadsheet's day numbers.")
        days = written.where(serial).astype(float).to_numpy()
        return _SERIAL_ZERO + np.rint(days * 86_400).astype("timedelta64[s]")
    texts = written.str.replace(r"[-/., ]+", " ", regex=True)
    day_first = _parse_any(texts, _DAY_FIRST + _UNAMBIGUOUS)
    if written.str.match(r"[0-9]+\.").all():  # 01.02.2024 always has the day first
        return day_first
    month_first = _parse_any(texts, _MONTH_FIRST + _UNAMBIGUOUS)
    day_misses, month_misses = np.isnat(day_first).sum(), np.isnat(month_first).sum()
    differ = np.zeros_like(mask)
    differ[mask] = day_first.view(np.int64) != month_first.view(np.int64)
    if day_misses == month_misses and differ.any():
        raise cells.error(
            differ,
            "could have the day or the month first; "
            "set a date format, such as '%d/%m/%Y' or '%m/%d/%Y'",
        )
    return day_first if day_misses <= month_misses else month_first


def _parse_any(texts: pd.Series, days: tuple[str, ...]) -> np.ndarray:
    dates = np.full(len(texts), "NaT", UNIT)
    colons = texts.str.count(":").to_numpy()
    for time in _TIMES:
        for day in days:
            if (rest := np.isnat(dates) & (colons == time.count(":"))).any():
                dates[rest] = _parse(texts[rest], day + time)
    return dates
