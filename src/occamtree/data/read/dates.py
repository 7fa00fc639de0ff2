"""Read dates, with or without a time of day, from text.

A text is tried in the caller's date format, if there is one, and then in ISO form (2024-01-31).
Without a format, the rest are taken as a spreadsheet's day numbers (45322) or as *local* dates
(31/01/2024, Jan 31 2024). Local dates are parsed both with the day first and with the month first,
and the order that fits more of them wins. A tie is never settled by a guess.

The parsers return NaT for a text that they cannot read, and convert times with a zone to UTC.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.text_column import TextColumn, matches
from occamtree.data.read.times import SECONDS_PER_DAY, as_times
from occamtree.errors import InputError

DATETIME_DTYPE = "datetime64[us]"

# The orders of day and month, as attrs["spellings"] names them.
_DAY_FIRST = "day first"
_MONTH_FIRST = "month first"

# The formats of local dates have spaces, because separators become spaces before parsing.
_SEPARATORS = "[-/., ]+"
_DAY_FIRST_FORMATS = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST_FORMATS = ("%m %d %Y", "%m %d %y")
_NAMED_MONTH_FORMATS = ("%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")
_YEAR_FIRST_FORMAT = "%Y %m %d"
_TIME_FORMATS = (" %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S %f")
_DAY_DIRECTIVE = "%[dmyYbBjUWVGcx]"  # those of `strptime` that give a day, week, month or year

_WHITESPACE = r"\t-\r\x1c-\x20\x85\pZ"  # Python's \s, for Arrow
_GAP = f"[{_WHITESPACE}]"
_WORD = f"[^{_WHITESPACE}]+"
# The first three words of a local date are its day.
_DAY_AND_TIME = f"(?s)^(?P<day>{_GAP}*(?:{_WORD}{_GAP}+){{2}}{_WORD})(?P<time>.*)"

_ISO_START = r"[0-9]{4}(-[0-9]{2}|$|[0-9]{4}$)"  # 2024-01 and so on, or just 2024 or 20240131
_DAY_NUMBER = r"[0-9]{5}(\.[0-9]+)?"
_DOTTED_START = r"[0-9]+\."
_TIME_END = r"(?:T[0-9]+|:[0-9]{2})(?:[.,][0-9]+)?"
_ZONE = r"(?:Z|UTC|GMT|[+-][0-9]{2}(?::?[0-9]{2})?)"
_ENDS_WITH_ZONE = f".*{_TIME_END} ?{_ZONE}"
_ENDS_WITH_OFFSET = r".*[+-][0-9:]{2,5}"

_STRPTIME_DEFAULT_DAY = np.datetime64("1900-01-01", "us")  # of a time that is parsed without one
_SPREADSHEET_DAY_ZERO = np.datetime64("1899-12-30", "us")
# Every version of pandas reads the dates between these two.
_SAFE_RANGE_START = np.datetime64("1678", "us")
_SAFE_RANGE_END = np.datetime64("2262", "us")


def all_fit_format(cells: TextColumn, known: np.ndarray, date_format: str | None) -> bool:
    """Return whether there is a usable `date_format`, and every `known` text has it."""
    if not date_format:
        return False
    try:
        dates = _parse_format(_as_series(cells, known), date_format)
    except InputError:
        return False
    return not np.isnat(dates).any()


def parse_dates(
    cells: TextColumn, known: np.ndarray, *, date_format: str | None, remembered_order: str | None
) -> np.ndarray:
    """Return the date of each of the column's texts, or NaT if it is not a `known` date.

    `remembered_order` is the order of day and month in an earlier file, which settles a tie.
    """
    texts = _as_series(cells, known)
    if date_format:
        known_dates = _parse_format(texts, date_format)
        if not np.isnat(known_dates).all():
            cells.read_as |= _spelling_of_format(date_format)
    else:
        known_dates = _no_dates(len(texts))
    # A workbook's own dates arrive in ISO form, whatever format its text has.
    is_iso = np.isnat(known_dates) & texts.str.match(_ISO_START).to_numpy()
    known_dates[is_iso] = _parse_iso(texts[is_iso])

    dates = _no_dates(len(known))
    dates[known] = known_dates
    unparsed = known & np.isnat(dates)
    if date_format is None and unparsed.any():
        dates[unparsed] = _parse_day_numbers_or_local(cells, unparsed, remembered_order)
    return dates


def date_column(
    cells: TextColumn, known: np.ndarray, dates: np.ndarray
) -> np.ndarray | pd.api.extensions.ExtensionArray:
    """Spread the result of `parse_dates` over the rows, in the type that the texts call for.

    That is times of day if their format has no day, dates in UTC if they have a zone, and
    otherwise dates without a zone.
    """
    values = dates[cells.codes]
    date_format = cells.read_as.get("format", "")
    if date_format and not re.search(_DAY_DIRECTIVE, date_format):
        midnights = values.astype("datetime64[D]")
        return as_times(values - midnights)

    has_zone = _with_zone(cells, known, date_format)
    if not has_zone.any():
        return values
    lacks_zone = known & ~has_zone
    if lacks_zone.any():
        raise cells.error(
            lacks_zone,
            f"has no time zone, but {cells.spellings(has_zone)[0]!r} has; "
            "give a zone to every time or to none, or list the column under ignore",
        )
    if matches(cells.texts, _ENDS_WITH_OFFSET)[has_zone].any():
        cells.notes.append(f"Converted the times in {cells.name!r} to UTC.")
    return pd.DatetimeIndex(values, tz="UTC").array


def _with_zone(cells: TextColumn, known: np.ndarray, date_format: str) -> np.ndarray:
    """Return the mask of `known` texts that end with a time zone, or fit a format that has one."""
    has_zone = known & matches(cells.texts, _ENDS_WITH_ZONE)
    if "%z" in date_format.lower():
        fits_format = ~np.isnat(_parse_format(_as_series(cells, known), date_format))
        has_zone[known] |= fits_format
    return has_zone


def _as_series(cells: TextColumn, mask: np.ndarray) -> pd.Series:
    return pd.Series(cells.texts.filter(mask).to_pandas())


def _no_dates(count: int) -> np.ndarray:
    return np.full(count, "NaT", DATETIME_DTYPE)


def _with_optional_time(day_format: str) -> list[str]:
    """Return `day_format` alone, and followed by each format of a time."""
    return [day_format] + [day_format + time_format for time_format in _TIME_FORMATS]


def _spelling_of_format(date_format: str) -> dict[str, str]:
    """Return what attrs["spellings"] must hold for a later file to be read in `date_format`.

    For a format of local dates that is only the order of day and month, so that the later file
    is free to use other separators.
    """
    spaced_format = re.sub(_SEPARATORS, " ", date_format)
    spelling = {}
    if spaced_format.startswith("%d %m"):
        spelling["order"] = _DAY_FIRST
    elif spaced_format.startswith("%m %d"):
        spelling["order"] = _MONTH_FIRST
    is_order_enough = any(
        spaced_format in _with_optional_time(day_format)
        for day_format in _DAY_FIRST_FORMATS + _MONTH_FIRST_FORMATS
    )
    if not is_order_enough:
        spelling["format"] = date_format
    return spelling


def _parse_format(texts: pd.Series, date_format: str) -> np.ndarray:
    """Parse texts in one format, and raise `InputError` if the format itself is faulty."""
    try:
        dates = pd.to_datetime(texts, format=date_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"{date_format!r} is not a usable date format: {error}") from error
    # pandas reads "now" and "today" as the present, whatever the format.
    is_present = texts.isin(["now", "today"])
    return dates.dt.tz_localize(None).mask(is_present).to_numpy(DATETIME_DTYPE, copy=True)


def _parse_formats(texts: pd.Series, formats: Sequence[str]) -> np.ndarray:
    """Parse each text in the first of `formats` that fits it."""
    codes, uniques = pd.factorize(texts)
    distinct_texts = pd.Series(uniques)
    dates = _no_dates(len(distinct_texts))
    # Counting colons rules out most formats, and is far cheaper than a parse that fails.
    colon_counts = distinct_texts.str.count(":").to_numpy()
    for date_format in formats:
        may_fit = np.isnat(dates) & (colon_counts == date_format.count(":"))
        if may_fit.any():
            dates[may_fit] = _parse_format(distinct_texts[may_fit], date_format)
    return dates[codes]


def _parse_iso(texts: pd.Series) -> np.ndarray:
    """Parse ISO dates, with Arrow if it can, since it is ten times as fast as pandas.

    Arrow takes only the usual forms, and only if all texts have a zone or none has.
    """
    strings = pa.array(texts, pa.large_string())
    for zone in (None, "UTC"):
        timestamp = pa.timestamp("us", zone)
        with suppress(pa.ArrowInvalid):
            strings[:1].cast(timestamp)  # to fail early: a cast that fails still reads every text
            dates = strings.cast(timestamp).to_numpy()
            if ((dates >= _SAFE_RANGE_START) & (dates < _SAFE_RANGE_END)).all():
                return dates
    with_iso_zones = texts.str.replace(" ?(UTC|GMT)$", "Z", regex=True)
    return _parse_format(with_iso_zones, "ISO8601")


def _parse_day_numbers_or_local(
    cells: TextColumn, mask: np.ndarray, remembered_order: str | None
) -> np.ndarray:
    """Parse the masked texts as a spreadsheet's day numbers if most are, or else as local dates."""
    texts = _as_series(cells, mask)
    is_day_number = texts.str.fullmatch(_DAY_NUMBER).to_numpy()
    if 2 * is_day_number.sum() > len(texts):
        cells.notes.append(f"Read the numbers in {cells.name!r} as a spreadsheet's day numbers.")
        days = texts.where(is_day_number).astype(float).to_numpy()
        return _SPREADSHEET_DAY_ZERO + np.rint(days * SECONDS_PER_DAY).astype("timedelta64[s]")
    return _parse_local(cells, mask, texts=texts, remembered_order=remembered_order)


def _parse_local(
    cells: TextColumn, mask: np.ndarray, *, texts: pd.Series, remembered_order: str | None
) -> np.ndarray:
    """Parse the masked texts, given as `texts`, in the order of day and month that fits most."""
    day_first, month_first = _parse_in_both_orders(texts)
    # 01.02.2024 has the day first, unless an earlier file was said not to.
    if remembered_order != _MONTH_FIRST and texts.str.match(_DOTTED_START).all():
        cells.read_as["order"] = _DAY_FIRST
        return day_first

    order_matters = np.zeros_like(mask)
    # Compared as integers, so that NaT equals NaT.
    order_matters[mask] = day_first.view(np.int64) != month_first.view(np.int64)
    if not order_matters.any():
        return day_first

    day_first_failures = np.isnat(day_first).sum()
    month_first_failures = np.isnat(month_first).sum()
    if day_first_failures < month_first_failures:
        order = _DAY_FIRST
    elif month_first_failures < day_first_failures:
        order = _MONTH_FIRST
    elif remembered_order in (_DAY_FIRST, _MONTH_FIRST):
        order = remembered_order
    else:
        raise cells.error(
            order_matters,
            "could have the day or the month first; "
            "set a date format, such as '%d/%m/%Y' or '%m/%d/%Y'",
        )
    cells.read_as["order"] = order
    return day_first if order == _DAY_FIRST else month_first


def _parse_in_both_orders(texts: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Return local dates as they read with the day first, and with the month first.

    A date that names its month or starts with its year is the same in both.
    """
    spaced_texts = texts.str.replace(_SEPARATORS, " ", regex=True)
    # Days and times are parsed apart, since each repeats far more often than the two together.
    days, times = _split_day_and_time(spaced_texts)
    since_midnight = _parse_formats(times, _TIME_FORMATS) - _STRPTIME_DEFAULT_DAY
    since_midnight[(times == "").to_numpy()] = 0
    day_first = _parse_formats(days, _DAY_FIRST_FORMATS + _NAMED_MONTH_FORMATS) + since_midnight
    month_first = _parse_formats(days, _MONTH_FIRST_FORMATS + _NAMED_MONTH_FORMATS) + since_midnight

    # With the year first, pandas has a quick and stricter parser for the whole text.
    unparsed = np.isnat(day_first) & np.isnat(month_first)
    if unparsed.any():
        year_first = _parse_formats(spaced_texts[unparsed], _with_optional_time(_YEAR_FIRST_FORMAT))
        day_first[unparsed] = year_first
        month_first[unparsed] = year_first
    return day_first, month_first


def _split_day_and_time(spaced_texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Return each text's first three words, and the rest. With fewer words, both are empty."""
    strings = pa.array(spaced_texts, pa.large_string())
    days, times = pc.extract_regex(strings, _DAY_AND_TIME).flatten()
    return days.fill_null("").to_pandas(), times.fill_null("").to_pandas()
