"""Numbers and missing values as people and spreadsheets write them."""

import re
from collections.abc import Sequence

import numpy as np

from wekafusion.arrays import Floats

# Missing in any column. Case matters: Na is sodium, and None is a common category.
MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "<null>", "NaT", "\\N"}
    | {"#N/A", "#NA", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)
# Missing where all else in the column is numbers.
NO_NUMBER = MISSING | {
    spelling
    for word in ("na", "n/a", "n.a.", "nan", "null", "none", "nil", "missing", ".", "-", "--", "–", "—")
    for spelling in (word, word.upper(), word.title())
}
DOUBTFUL_COMMA = "has a comma that could mark decimals or thousands. Write decimal points, and no other separators"

_SPACES = " \u00a0\u202f'’"  # These group thousands under either decimal mark.
_UNIT = re.compile(r"([$€£¥] ?)?[-+−]?[\d.,][\d.,\s'’]*?(\s?[%$€£¥]|\s?°[CF]?|\s[^\W\d_][\w/]{0,7})?")


def _number(mark: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+(?:[{mark}]\d+)?"
    return rf"[-+−]?(?:(?:\d++[{mark}]?+\d*+|[{mark}]\d++)(?:[eE][-+]?\d++)?|{grouped}|(?ai:inf|infinity)|∞)"


_GROUP_MARK = {".": ",", ",": "."}
_ONE = {mark: re.compile(_number(mark, group)) for mark, group in _GROUP_MARK.items()}
_ALL = {mark: re.compile(rf"(?:{_number(mark, group)}\x00)*+") for mark, group in _GROUP_MARK.items()}


def number_text(value: float) -> str:
    """The shortest text that reads back as this number, without a needless .0."""
    return repr(value + 0.0).removesuffix(".0")


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in _ONE.values())


def parse(texts: Sequence[str], mark: str = ".") -> Floats:
    """Each text as a number with this decimal mark, or NaN where it is none."""
    return _floats("".join(f"{text if _ONE[mark].fullmatch(text) else 'nan'}\0" for text in texts), mark)


def parse_any(texts: Sequence[str]) -> Floats:
    """The same, trying a decimal point and then a decimal comma: enough to tell numbers from other text."""
    pointed = parse(texts)
    return np.where(np.isnan(pointed), parse(texts, ","), pointed)


def readings(texts: Sequence[str]) -> tuple[dict[str, Floats], str]:
    """The decimal marks under which every text is a number, each with its numbers, and the unit that all share."""
    joined = "\0".join(texts) + "\0"
    unit = _UNIT.fullmatch(texts[0])
    before, after = unit.groups("") if unit else ("", "")
    if before and ("\0" + joined).count("\0" + before) == len(texts):
        joined = ("\0" + joined).replace("\0" + before, "\0")[1:]
    if after and joined.count(after + "\0") == len(texts):
        joined = joined.replace(after + "\0", "\0")
    marks = ".," if "." in joined or "," in joined else "."
    return {mark: _floats(joined, mark) for mark in marks if _ALL[mark].fullmatch(joined)}, (before + after).strip()


def _floats(joined: str, mark: str) -> Floats:
    for group in _GROUP_MARK[mark] + _SPACES:
        joined = joined.replace(group, "")
    texts = joined.replace(mark, ".").replace("−", "-").replace("∞", "inf").split("\0")[:-1]
    return np.fromiter(map(float, texts), float, len(texts))
