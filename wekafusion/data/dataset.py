"""A data set as the learners see it: a schema and arrays."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
lazy import pandas as pd

from wekafusion.arrays import Floats, Ints
from wekafusion.data.table import Field, Table
from wekafusion.errors import InputError
lazy from wekafusion.data.frames import to_frame, to_series

LARGEST_SCALE = 300


@dataclass(frozen=True)
class Column:
    """One attribute. A nominal one lists its labels in their declared order; a numeric one has none."""

    name: str
    labels: tuple[str, ...] | None = None
    scale: int = 0  # Learners see the source's numbers times ten to this power.
    date_format: str | None = None  # Set for dates, whose numbers are milliseconds since 1970: how to read their text.

    def rescaled(self, values: Floats) -> Floats:
        """The source's numbers as learners see them."""
        with np.errstate(over="ignore"):
            return values * 10.0**self.scale if self.scale else values


@dataclass(frozen=True)
class Schema:
    """The columns in file order, the class among them. JRip's seed depends on that order and on the labels' text."""

    columns: tuple[Column, ...]
    class_index: int

    @property
    def class_column(self) -> Column:
        return self.columns[self.class_index]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.class_column.labels or ()

    @property
    def features(self) -> tuple[Column, ...]:
        return self.columns[: self.class_index] + self.columns[self.class_index + 1 :]

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return asdict(self)

    @classmethod
    def from_json(cls, plain: Any) -> Schema:
        """The inverse of `to_json`. Anything that it could not have written is refused."""
        try:
            schema = cls(tuple(map(_column_from_json, plain["columns"])), plain["class_index"])
            distinct = len({column.name for column in schema.columns}) == len(schema.columns)
            if distinct and schema.class_index >= 0 and schema.classes:
                return schema
        except LookupError, TypeError:
            pass
        raise InputError("The description of the columns is damaged.")


def _column_from_json(plain: Any) -> Column:
    match plain:
        case {"name": str(name), "labels": None, "scale": int(scale), "date_format": str() | None as date_format}:
            if abs(scale) <= LARGEST_SCALE:
                return Column(name, None, scale, date_format)
        case {"name": str(name), "labels": [*labels]}:
            if all(isinstance(label, str) for label in labels) and len(set(labels)) == len(labels):
                return Column(name, tuple(labels))
    raise TypeError(plain)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled rows. `values[row, column]` holds a number, the index of a nominal label, or NaN for missing."""

    name: str
    schema: Schema
    values: Floats
    weights: Floats
    notices: tuple[str, ...] = ()  # what was decided in reading it
    kept_rows: Ints | None = field(default=None, repr=False)  # see `source_rows`; None if no row was left out
    unscaled: Mapping[str, Floats] = field(default_factory=dict, repr=False)  # the source's numbers, where they differ

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def labels(self) -> Ints:
        """Each row's class, as an index into `schema.classes`."""
        return self.values[:, self.schema.class_index].astype(np.int64)

    @property
    def source_rows(self) -> Ints:
        """Each row's position among the data rows of its source, counted from 0."""
        return np.arange(len(self)) if self.kept_rows is None else self.kept_rows

    @property
    def X(self) -> pd.DataFrame:
        """The features in the source's own units, with categoricals for nominal columns and datetimes for dates."""
        return to_frame([each for each in self.table().fields if each.name != self.schema.class_column.name])

    @property
    def y(self) -> pd.Series:
        """The class, as a categorical."""
        return to_series(self._field(self.schema.class_index))

    def table(self) -> Table:
        """The same rows and columns, in the source's own units."""
        fields = tuple(map(self._field, range(len(self.schema.columns))))
        return Table(self.name, self.name, fields, self.weights, outputs=(self.schema.class_column.name,))

    def _field(self, index: int) -> Field:
        column, values = self.schema.columns[index], self.values[:, index]
        if column.labels is not None:
            return Field(column.name, "nominal", values, column.labels)
        if column.scale:  # Dividing again could change the last digit.
            values = self.unscaled.get(column.name, values / 10.0**column.scale)
        return Field(column.name, "date" if column.date_format else "numeric", values, date_format=column.date_format)

    @cached_property
    def digest(self) -> str:
        """A hash of all that a learner can see. It keys the cache and identifies the data in result folders."""
        header = [[[column.name, column.labels] for column in self.schema.columns], self.schema.class_index]
        digest = hashlib.sha256(json.dumps(header).encode())
        # NaN has many bit patterns, and the one a reader produces is of no interest.
        digest.update(np.ascontiguousarray(np.where(np.isnan(self.values), np.nan, self.values), dtype="<f8").data)
        digest.update(np.ascontiguousarray(self.weights, dtype="<f8").data)
        return digest.hexdigest()
