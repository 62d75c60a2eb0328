"""New rows in the terms of a trained schema. Columns and labels are matched by name, and no row affects another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.data import dates, numerals
from wekafusion.data.dataset import Schema
from wekafusion.data.reading import read_table
from wekafusion.data.table import Field, Table
from wekafusion.data.wording import counted, listed, quoted
from wekafusion.errors import InputError, notify

_WHOLE = re.compile(r"(?<=\d)\.0+$")


@dataclass(frozen=True, eq=False)
class Encoded:
    """Every row of the source, in order."""

    values: Floats  # [row, column of the schema], as in a Dataset, but the class column is all NaN
    weights: Floats
    classes: tuple[str, ...]  # the schema's classes, then those that only the new rows have
    labels: Ints | None  # indices into `classes`, with -1 for missing; None if the source has no class column
    notices: tuple[str, ...]


def encode(source: Any, schema: Schema) -> Encoded:
    """Encode anything that `read_table` takes. Columns that the schema lacks are ignored. Notices are also raised."""
    table = read_table(source)
    found = table.find(column.name for column in schema.columns)
    absent = [column.name for column in schema.features if column.name not in found]
    if absent:
        raise InputError(
            f"{table.origin} lacks {counted(len(absent), 'column')} that the model needs: {listed(absent)}. "
            f"It has {listed(table.names)}."
        )
    notices = list(table.notices)
    values = np.full((len(table), len(schema.columns)), np.nan)
    for index, column in enumerate(schema.columns):
        if index == schema.class_index:
            continue
        field = found[column.name]
        if column.labels is None:
            own = _dates(table, field, column.date_format) if column.date_format else _numbers(table, field)
            values[:, index] = column.rescaled(own)
            table.check_magnitude(field, values[:, index])
            continue
        codes, unseen = _codes(field, column.labels)
        is_unseen = codes >= len(column.labels)
        values[:, index] = np.where(is_unseen, np.nan, codes)
        if unseen:
            rows = counted(int(is_unseen.sum()), "row")
            notices.append(
                f"Column {quoted(field.name)}: not seen in training, so missing in {rows}: {listed(unseen)}."
            )
    labels, unseen = None, []
    if schema.class_column.name in found:
        codes, unseen = _codes(found[schema.class_column.name], schema.classes)
        labels = np.nan_to_num(codes, nan=-1).astype(np.int64)
        if unseen:
            rows = counted(int(np.sum(labels >= len(schema.classes))), "row")
            notices.append(f"Classes not seen in training, so never predicted: {listed(unseen)} ({rows}).")
    for notice in notices:
        notify(notice)
    return Encoded(values, table.weights, (*schema.classes, *unseen), labels, tuple(notices))


def _numbers(table: Table, field: Field) -> Floats:
    if field.kind == "numeric" or field.labels == ("False", "True"):  # An array holds truth values as 0 and 1.
        return field.values
    text = _without_missing(field.labelled())
    values = table.converted(text, numerals.parse_any(text.labels), "a number, as this column was in training")
    table.refuse(text, ["," in label for label in text.labels], numerals.DOUBTFUL_COMMA)
    return values


def _dates(table: Table, field: Field, date_format: str) -> Floats:
    if field.kind == "date" and field.as_typed is None:
        return field.values
    text = _without_missing(field.labelled())
    # Training decides whether 01/02/2024 is in January, not the other rows of this file.
    per_label = dates.parse(text.labels, date_format)
    per_label = np.where(np.isnan(per_label), dates.parse(text.labels, dates.ISO), per_label)
    return table.converted(text, per_label, f"a date as in training ({date_format}), or as year-month-day")


def _without_missing(text: Field) -> Field:
    return text.relabelled([None if label.strip() in numerals.NO_NUMBER else label.strip() for label in text.labels])


def _codes(field: Field, known: Sequence[str]) -> tuple[Floats, list[str]]:
    """Each row's index into `known` followed by the unseen labels that occur, and those labels."""
    text = field.labelled()
    keys: list[Callable[[str], Hashable]] = [str, _canonical]
    if field.kind == "numeric" and field.as_typed is None:  # A frame's 1 may have been typed 01 in training.
        keys.append(lambda label: numerals.parse([label])[0])
    codes = np.full(len(text.labels), np.nan)
    occurs = np.array(list(text.counts().values())) > 0
    for key in keys:
        waiting = np.flatnonzero(np.isnan(codes) & occurs)
        index = _unambiguous(map(key, known)) if len(waiting) else {}
        codes[waiting] = [index.get(key(text.labels[at]), np.nan) for at in waiting]
    unseen = np.flatnonzero(np.isnan(codes) & occurs)
    codes[unseen] = len(known) + np.arange(len(unseen))
    return text.recoded(codes), [text.labels[at] for at in unseen]


def _canonical(label: str) -> str:
    """A label without the differences that programs, not people, introduce: TRUE for True, 1.0 for 1."""
    text = unicodedata.normalize("NFC", label).strip()
    return text.lower() if text.lower() in ("true", "false") else _WHOLE.sub("", text)


def _unambiguous(keys: Iterable[Hashable]) -> dict[Hashable, int]:
    every = list(keys)
    counts = Counter(every)
    return {key: at for at, key in enumerate(every) if counts[key] == 1}
