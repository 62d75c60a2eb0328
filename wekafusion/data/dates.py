"""Dates as numbers: milliseconds since 1970 began. A time without a zone counts as UTC, on every machine."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wekafusion.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd

ISO = "ISO8601"  # pandas' name for every form of year-month-day

_JAVA_PART = re.compile(r"'((?:[^']|'')*)'|([A-Za-z])\2*|%")
_JAVA_NAMES = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_JAVA_LETTERS = dict(zip("yMdDHhmsSaEzZX", "YmdjHIMSfpaZzz", strict=True))


def from_java(pattern: str) -> str:
    """A pattern of Java's SimpleDateFormat, as ARFF uses, in strptime's notation. KeyError names a letter it lacks."""

    def translate(part: re.Match[str]) -> str:
        if part[2]:
            return _JAVA_NAMES.get(part[0]) or "%" + _JAVA_LETTERS[part[2]]
        return "%%" if part[0] == "%" else part[1].replace("''", "'").replace("%", "%%") or "'"

    return _JAVA_PART.sub(translate, pattern)


def parse(texts: Sequence[str], date_format: str) -> Floats:
    """Each text as a number, or NaN where it is no date of that format."""
    import pandas as pd

    # pandas would read "now" and "today" off the clock, whatever the format.
    dated = pd.Series([text if text not in ("now", "today") else "" for text in texts], dtype=object)
    try:
        return milliseconds(pd.to_datetime(dated, format=date_format, utc=True, errors="coerce"))
    except (ValueError, re.error):  # The format itself is unusable, as when it names the year twice.
        return np.full(len(texts), np.nan)


def milliseconds(stamps: "pd.Series") -> Floats:
    naive = stamps if stamps.dt.tz is None else stamps.dt.tz_convert(None)
    instants = naive.to_numpy().astype("datetime64[ms]")
    return np.where(np.isnat(instants), np.nan, instants.astype(np.int64))


def instants(values: Floats) -> np.ndarray:
    """The numbers as datetime64, with NaT for missing."""
    return np.where(np.isnan(values), np.datetime64("NaT", "ms"), np.nan_to_num(values).astype("datetime64[ms]"))
