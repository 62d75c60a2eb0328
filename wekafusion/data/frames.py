"""Tables from DataFrames and arrays, and the way back. A frame's types are respected: its text stays text."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from wekafusion.data import dates, limits, numerals
from wekafusion.data.table import Field, Table
from wekafusion.data.wording import quoted
from wekafusion.errors import InputError

_TRUTHS = ("False", "True")


def from_frame(data: Any, names: Sequence[str] | None = None, name: str = "data", origin: str = "The data") -> Table:
    """A DataFrame, or anything like a 2-D array. `names` replaces the columns' own; an array's are x0, x1 and so on."""
    frame = data if isinstance(data, pd.DataFrame) else _array_frame(data, origin)
    limits.check_shape(len(frame), len(frame.columns), origin)
    if names is not None and len(names) != frame.shape[1]:
        raise InputError(f"{origin} has {frame.shape[1]} columns, and {len(names)} are expected.")
    titles = map(str, frame.columns if names is None else names)
    fields = tuple(_field(title, column, origin) for title, (_, column) in zip(titles, frame.items(), strict=True))
    return Table(name, origin, fields, np.ones(len(frame)))


def to_series(column: Field) -> pd.Series:
    if column.has_labels:
        codes = np.nan_to_num(column.values, nan=-1).astype(np.int64)
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(column.labels)), name=column.name)
    return pd.Series(dates.instants(column.values) if column.kind == "date" else column.values, name=column.name)


def to_frame(fields: Sequence[Field]) -> pd.DataFrame:
    return pd.DataFrame({column.name: to_series(column) for column in fields})


def label_text(value: object) -> str:
    """A value as a label. 1 and 1.0 are the same, since pandas turns one into the other when a cell is missing."""
    return numerals.number_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def _array_frame(data: Any, origin: str) -> pd.DataFrame:
    if hasattr(data, "toarray"):  # SciPy's sparse matrices
        limits.check_shape(data.shape[0], data.shape[-1], origin)
        data = data.toarray()
    if isinstance(data, np.ma.MaskedArray):
        data = np.where(np.ma.getmaskarray(data), np.nan, data.data.astype(object))
    array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if array.ndim != 2:
        raise InputError(
            f"{origin} must be a path, a DataFrame or a 2-D array of rows, not one of shape {array.shape}."
        )
    frame = pd.DataFrame(array, columns=[f"x{at}" for at in range(array.shape[1])], copy=False)
    if array.dtype.kind == "U":  # numpy turned the numbers into text because some other column is text.
        for title, texts in zip(frame.columns, array.T.tolist(), strict=True):
            if all(text in numerals.MISSING or numerals.is_number(text) for text in texts) and "," not in "".join(
                texts
            ):
                frame[title] = numerals.parse(texts)
    return frame


def _field(name: str, column: pd.Series, origin: str) -> Field:
    kind = column.dtype.kind
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = tuple(map(label_text, column.cat.categories))
        field = Field(name, "nominal", np.where(column.notna(), column.cat.codes, np.nan).astype(float), labels)
        return field if len(set(labels)) == len(labels) else field.relabelled(labels)
    if kind in "biuf":
        values = column.to_numpy(float, na_value=np.nan)
        return Field(name, "nominal", values, _TRUTHS) if kind == "b" else Field(name, "numeric", values)
    if kind == "M":
        return Field(name, "date", dates.milliseconds(pd.to_datetime(column, utc=True)), date_format=dates.ISO)
    if kind == "m":
        return Field(name, "numeric", column.dt.total_seconds().to_numpy(float, na_value=np.nan))
    if kind == "c":
        raise InputError(f"{origin}, column {quoted(name)}: Complex data not supported.")
    return _object_field(name, column.astype(object), origin)


def _object_field(name: str, column: pd.Series, origin: str) -> Field:
    """A column of Python objects takes the kind that they share, and is otherwise text."""
    known = column.notna().to_numpy()
    types = set(map(type, column[known]))
    for shared, convert in (
        ((bool, np.bool_), lambda: column.astype("boolean")),
        ((Real, Decimal), lambda: column.where(known, np.nan).astype(float)),
        ((datetime.date, np.datetime64), lambda: pd.to_datetime(column, utc=True)),
    ):
        if types and all(issubclass(each, shared) for each in types):
            try:
                converted = convert()
            except (OverflowError, ValueError) as error:
                raise InputError(f"{origin}, column {quoted(name)}: {error}.") from error
            return _field(name, converted, origin)
    cells = zip(column.tolist(), known.tolist(), strict=True)
    return Field.from_texts(name, [label_text(cell) if is_known else None for cell, is_known in cells])
