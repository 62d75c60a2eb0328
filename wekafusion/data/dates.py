"""Dates as numbers: milliseconds since 1970 began. A time without a zone counts as UTC, on every machine."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np
lazy import pandas as pd

from wekafusion.arrays import Floats

ISO = "ISO8601"  # pandas' name for every form of year-month-day

_JAVA_PART = re.compile(r"'((?:[^']|'')*)'|([A-Za-z])\2*|%")
_JAVA_NAMES = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_JAVA_LETTERS = dict(zip("yMdDHhmsSaEzZX", "YmdjHIMSfpaZzz", strict=True))

_YEAR_FIRST = re.compile(r"\d{4}([-/])\d\d?\1\d\d?(?:[T ].+)?")
_MAYBE_DATE = re.compile(r"\w{1,9}[-/. ]\w{1,9},?[-/. ]\d{2,4}(?: .+)?")
_DAYS = (
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"),
    *("%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y"),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def from_java(pattern: str) -> str:
    """A pattern of Java's SimpleDateFormat, as ARFF uses, in strptime's notation. KeyError names a letter it lacks."""

    def translate(part: re.Match[str]) -> str:
        if part[2]:
            return _JAVA_NAMES.get(part[0]) or "%" + _JAVA_LETTERS[part[2]]
        return "%%" if part[0] == "%" else part[1].replace("''", "'").replace("%", "%%") or "'"

    return _JAVA_PART.sub(translate, pattern)


def parse(texts: Sequence[str], date_format: str) -> Floats:
    """Each text as a number, or NaN where it is no date of that format."""
    # pandas would read "now" and "today" off the clock whatever the format, and take a bare 2024 for an ISO date.
    plausible = _YEAR_FIRST.fullmatch if date_format == ISO else lambda text: text not in ("now", "today")
    dated = pd.Series([text if plausible(text) else "" for text in texts], dtype=object)
    try:
        return milliseconds(pd.to_datetime(dated, format=date_format, utc=True, errors="coerce"))
    except ValueError, re.error:  # The format itself is unusable, as when it names the year twice.
        return np.full(len(texts), np.nan)


def readings(texts: Sequence[str]) -> dict[str, Floats]:
    """The usual formats under which every text is a date, each with the numbers that it gives."""
    if not texts:
        return {}
    if all(map(_YEAR_FIRST.fullmatch, texts)):
        formats = [ISO]
    elif all(map(_MAYBE_DATE.fullmatch, texts)):
        formats = [day + time for day in _DAYS for time in _TIMES if _fits(texts[0], day + time)]
    else:
        return {}
    parsed = {each: parse(texts, each) for each in formats}
    return {each: values for each, values in parsed.items() if not np.isnan(values).any()}


def _fits(text: str, date_format: str) -> bool:
    try:
        datetime.strptime(text, date_format)
    except ValueError:
        return False
    return True


def texts(values: Floats) -> list[str]:
    """The numbers in ISO 8601, to the millisecond."""
    return np.datetime_as_string(instants(values)).tolist()


def milliseconds(stamps: pd.Series) -> Floats:
    naive = stamps if stamps.dt.tz is None else stamps.dt.tz_convert(None)
    instants = naive.to_numpy().astype("datetime64[ms]")
    return np.where(np.isnat(instants), np.nan, instants.astype(np.int64))


def instants(values: Floats) -> np.ndarray:
    """The numbers as datetime64, with NaT for missing."""
    return np.where(np.isnan(values), np.datetime64("NaT", "ms"), np.nan_to_num(values).astype("datetime64[ms]"))
