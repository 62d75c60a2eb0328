"""What becomes of each column other than the class: used as it is, converted, rescaled or left out."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.data import dates, numerals, scaling
from wekafusion.data.dataset import Column
from wekafusion.data.grid import ROW_NAMES
from wekafusion.data.table import Field, Table
from wekafusion.data.wording import listed, quoted

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|#")
_ID_WORDS = {"id", "identifier", "uid"}
_ID_NAMES = {"index", "idx", "row", "rowid", "rownames", "key", "#"}
_COUNTER_WORDS = {"no", "nr", "num", "number", "serial", "code", "#"}
_FEW = 10  # So few distinct values can be categories, whatever they look like.


@dataclass(frozen=True)
class Decision:
    """`column` is None for a column that is left out. `values` are not yet rescaled."""

    name: str
    column: Column | None
    values: Floats
    remark: str = ""  # what was done, to follow the column's name; empty if there is nothing to say


def as_it_is(field: Field) -> Decision:
    labels = field.labels if field.has_labels else None
    return Decision(field.name, Column(field.name, labels), field.values)


def decide(table: Table, field: Field, *, keep: bool, identifiers: bool, remedy: str) -> Decision:
    """`identifiers` says whether numbers may be taken for row identifiers; `remedy`, how the user keeps a column."""
    if field.has_labels and not field.labels:
        return Decision(field.name, None, field.values, "left out: there are no values")
    if field.kind == "text" and not keep:
        return _decide_text(table, field, remedy)
    if field.kind == "numeric":
        if identifiers and not keep and _is_identifier(field):
            return Decision(field.name, None, field.values, f"left out as a row identifier ({remedy})")
        return _numeric(table, field, field.values)
    if field.kind == "date":
        column = Column(field.name, scale=scaling.for_dates(field.present), date_format=field.date_format or dates.ISO)
        return Decision(field.name, column, field.values, "dates, used as numbers (the time since 1970, in UTC)")
    return as_it_is(field)


def lookalikes(field: Field) -> str:
    """A remark on labels that may be one label typed in two ways, or nothing. Declared labels are trusted."""
    groups = defaultdict(list)
    for label in field.labels if field.kind == "text" else ():
        plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
        groups[re.sub(r"\.0*$", "", plain)].append(label)
    alike = next((group for group in groups.values() if len(group) > 1), None)
    return f"{listed(alike)} differ only in case, spacing or a final point, and count as different" if alike else ""


def _numeric(table: Table, field: Field, values: Floats, remark: str = "") -> Decision:
    table.check_magnitude(field, values)
    scale = scaling.for_numbers(values[~np.isnan(values)])
    if scale:
        remark = f"rescaled by 1e{scale}, because J48 and PART cannot split values so close together"
    return Decision(field.name, Column(field.name, scale=scale), values, remark)


def _decide_text(table: Table, field: Field, remedy: str) -> Decision:
    counts = np.array(list(field.counts().values()))
    rows, kinds = counts.sum(), len(counts)
    numbers = numerals.parse_any(field.labels)
    is_number = ~np.isnan(numbers)
    is_stray = ~is_number & np.array([label not in numerals.NO_NUMBER for label in field.labels])
    mostly_numbers = counts[is_stray].sum() <= max(1, rows / 10) and is_number.sum() > 1
    measured = is_number.sum() > _FEW or (is_number.sum() > 3 and (numbers != np.floor(numbers))[is_number].any())
    if mostly_numbers and measured:
        problem = "is not a number, unlike most of the column. Correct it, or mark it as missing"
        table.refuse(field, is_stray, f"{problem}. If the column holds categories, {remedy}")
        table.refuse(field, ["," in label for label in field.labels], numerals.DOUBTFUL_COMMA)
        return _numeric(table, field, field.recoded(numbers), f"text that holds numbers, used as numbers ({remedy})")
    if kinds == rows >= 5 or (kinds > _FEW and 2 * kinds > rows):
        cause = "as free text or an identifier"
        if 4 * counts[is_number].sum() > rows and is_stray.any():
            cause = f"because it mixes numbers with many texts such as {quoted(field.labels[is_stray.argmax()])}"
        return Decision(field.name, None, field.values, f"left out {cause} ({remedy})")
    remark = lookalikes(field)
    if mostly_numbers and is_stray.any():
        remark = f"used as categories, because {quoted(field.labels[is_stray.argmax()])} is not a number"
    return Decision(field.name, as_it_is(field).column, field.values, remark)


def _is_identifier(field: Field) -> bool:
    """Whole numbers that count the rows, or that are nearly all different under a name such as customer_id."""
    values = field.present
    if len(values) < 3 or not (values == np.floor(values)).all() or not np.isfinite(values).all():
        return False
    distinct = np.unique(values)
    if field.name in (ROW_NAMES, "Unnamed: 0"):
        return True
    words = [word.lower() for word in _WORDS.findall(field.name)]
    if _ID_WORDS.intersection(words) or " ".join(words) in _ID_NAMES:
        return len(distinct) >= 0.9 * len(values)
    if len(distinct) < len(field.values):
        return False
    if _COUNTER_WORDS.intersection(words[-1:]):
        return bool((np.diff(values) > 0).all()) or distinct[-1] - distinct[0] == len(values) - 1
    return len(values) >= _FEW and distinct[-1] - distinct[0] == len(values) - 1
