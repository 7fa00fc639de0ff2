"""Dates from text."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.text_column import TextColumn, matches
from occamtree.data.read.times import as_times
from occamtree.errors import InputError

UNIT = "datetime64[us]"

_ISO = "ISO8601"
# These formats have spaces because a date's separators are replaced by spaces before parsing.
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_YEAR_FIRST = "%Y %m %d"
_NAMED_MONTH = ("%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S %f")
_SPACE = r"\t-\r\x1c-\x20\x85\pZ"  # Python's \s, for Arrow
_DAY_AND_TIME = f"(?s)^(?P<day>[{_SPACE}]*(?:[^{_SPACE}]+[{_SPACE}]+){{2}}[^{_SPACE}]+)(?P<time>.*)"
_TIME_ZERO = np.datetime64("1900-01-01", "us")  # the day of a time that is parsed without one
_SAFE_YEARS = np.array(["1678", "2262"], UNIT)  # every version of pandas reads these
_SERIAL_ZERO = np.datetime64("1899-12-30", "us")
_ZONED = r".*(?:T[0-9]+|:[0-9]{2})(?:[.,][0-9]+)? ?(?:Z|UTC|GMT|[+-][0-9]{2}(?::?[0-9]{2})?)"
_ORDERS = {"%d %m": "day first", "%m %d": "month first"}


def fitting_format(cells: TextColumn, known: np.ndarray, date_format: str | None) -> str | None:
    """`date_format` if every `known` text has it."""
    with suppress(InputError):
        if date_format and not np.isnat(_parse(_texts(cells, known), date_format)).any():
            return date_format
    return None


def parse_dates(
    cells: TextColumn, known: np.ndarray, date_format: str | None, usual_order: str | None
) -> np.ndarray:
    """The date that each `known` text spells, or NaT. Times with a zone become UTC."""
    texts = _texts(cells, known)
    found = _parse(texts, date_format) if date_format else np.full(len(texts), "NaT", UNIT)
    if date_format and not np.isnat(found).all():
        cells.read_as |= _format_to_remember(date_format)
    # A workbook's own dates arrive in ISO form, whatever format its text has.
    iso = np.isnat(found) & texts.str.match(r"[0-9]{4}(-[0-9]{2}|$|[0-9]{4}$)").to_numpy()
    found[iso] = _parse_iso(texts[iso])
    dates = np.full(len(known), "NaT", UNIT)
    dates[known] = found
    if date_format is None and (rest := known & np.isnat(dates)).any():
        dates[rest] = _parse_local(cells, rest, usual_order)
    return dates


def date_column(
    cells: TextColumn, known: np.ndarray, dates: np.ndarray
) -> np.ndarray | pd.api.extensions.ExtensionArray:
    """Each row's value from `parse_dates`, with a zone or without a day as the texts have it."""
    values, date_format = dates[cells.codes], cells.read_as.get("format", "")
    if date_format and not re.search("%[dmyYbBjUWVGcx]", date_format):
        return as_times(values - values.astype("datetime64[D]"))
    zoned = known & matches(cells.texts, _ZONED)
    if "%z" in date_format.lower():
        zoned[known] |= ~np.isnat(_parse(_texts(cells, known), date_format))
    if not zoned.any():
        return values
    if (naive := known & ~zoned).any():
        raise cells.error(
            naive,
            f"has no time zone, but {cells.spellings(zoned)[0]!r} has; "
            "give a zone to every time or to none, or list the column under ignore",
        )
    if matches(cells.texts, r".*[+-][0-9:]{2,5}")[zoned].any():
        cells.notes.append(f"Converted the times in {cells.name!r} to UTC.")
    return pd.DatetimeIndex(values, tz="UTC").array


def _texts(cells: TextColumn, mask: np.ndarray) -> pd.Series:
    return pd.Series(cells.texts.filter(mask).to_pandas())


def _format_to_remember(date_format: str) -> dict[str, str]:
    """The order of day and month, and the whole format if the order is not enough."""
    spaced = re.sub("[-/., ]+", " ", date_format)
    entry = {"order": _ORDERS[spaced[:5]]} if spaced[:5] in _ORDERS else {}
    if spaced not in (day + time for day in _DAY_FIRST + _MONTH_FIRST for time in _TIMES):
        entry["format"] = date_format
    return entry


def _parse(texts: pd.Series, date_format: str) -> np.ndarray:
    try:
        dates = pd.to_datetime(texts, format=date_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"{date_format!r} is not a usable date format: {error}") from error
    # pandas reads "now" and "today" as the present, whatever the format.
    return dates.dt.tz_localize(None).mask(texts.isin(["now", "today"])).to_numpy(UNIT, copy=True)


def _parse_iso(texts: pd.Series) -> np.ndarray:
    # Arrow's cast is ten times as fast as pandas, but takes only the usual forms, and all or none.
    strings = pa.array(texts, pa.large_string())
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            for part in (strings[:1], strings):  # a cast that fails still reads every text
                dates = part.cast(pa.timestamp("us", zone)).to_numpy()
            if ((dates >= _SAFE_YEARS[0]) & (dates < _SAFE_YEARS[1])).all():
                return dates
    return _parse(texts.str.replace(" ?(UTC|GMT)$", "Z", regex=True), _ISO)


def _parse_local(cells: TextColumn, mask: np.ndarray, usual_order: str | None) -> np.ndarray:
    """Read the masked texts in the one order of day and month that fits most of them."""
    written = _texts(cells, mask)
    serial = written.str.fullmatch(r"[0-9]{5}(\.[0-9]+)?").to_numpy()
    if 2 * serial.sum() > len(serial):
        cells.notes.append(f"Read the numbers in {cells.name!r} as a spreadsheet's day numbers.")
        days = written.where(serial).astype(float).to_numpy()
        return _SERIAL_ZERO + np.rint(days * 86_400).astype("timedelta64[s]")
    day_first, month_first = _in_both_orders(written.str.replace(r"[-/., ]+", " ", regex=True))
    # 01.02.2024 has the day first, unless an earlier file was said not to.
    if usual_order != "month first" and written.str.match(r"[0-9]+\.").all():
        cells.read_as["order"] = "day first"
        return day_first
    day_misses, month_misses = np.isnat(day_first).sum(), np.isnat(month_first).sum()
    differ = np.zeros_like(mask)
    differ[mask] = day_first.view(np.int64) != month_first.view(np.int64)
    if not differ.any():
        return day_first
    if day_misses != month_misses:
        order = "day first" if day_misses < month_misses else "month first"
    elif usual_order is not None and usual_order in _ORDERS.values():
        order = usual_order
    else:
        raise cells.error(
            differ,
            "could have the day or the month first; "
            "set a date format, such as '%d/%m/%Y' or '%m/%d/%Y'",
        )
    cells.read_as["order"] = order
    return day_first if order == "day first" else month_first


def _in_both_orders(texts: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The dates if the day comes before the month, and if it comes after."""
    # Days and times are parsed apart, since each repeats far more often than the two together.
    parts = pc.extract_regex(pa.array(texts, pa.large_string()), _DAY_AND_TIME).flatten()
    days, times = (part.fill_null("").to_pandas() for part in parts)
    since_midnight = _parse_any(times, _TIMES[1:]) - _TIME_ZERO
    since_midnight[(times == "").to_numpy()] = 0
    day_first, month_first = (
        _parse_any(days, order + _NAMED_MONTH) + since_midnight
        for order in (_DAY_FIRST, _MONTH_FIRST)
    )
    # With the year first, pandas has a quick and stricter parser for the whole text.
    if (rest := np.isnat(day_first) & np.isnat(month_first)).any():
        formats = tuple(_YEAR_FIRST + time for time in _TIMES)
        day_first[rest] = month_first[rest] = _parse_any(texts[rest], formats)
    return day_first, month_first


def _parse_any(texts: pd.Series, formats: tuple[str, ...]) -> np.ndarray:
    """Each text in the first of the `formats` that fits it."""
    codes, uniques = pd.factorize(texts)
    distinct = pd.Series(uniques)
    dates = np.full(len(distinct), "NaT", UNIT)
    colons = distinct.str.count(":").to_numpy()
    for each in formats:
        if (rest := np.isnat(dates) & (colons == each.count(":"))).any():
            dates[rest] = _parse(distinct[rest], each)
    return dates[codes]
