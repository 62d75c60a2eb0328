"""A data set as the learners see it: a schema and arrays."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wekafusion.arrays import Floats, Ints


@dataclass(frozen=True)
class Column:
    """One attribute. A nominal one lists its labels in their declared order; a numeric one has none."""

    name: str
    labels: tuple[str, ...] | None = None
    scale: int = 0  # Learners see the source's numbers times ten to this power.
    date_format: str | None = None  # Set for dates, which learners see as milliseconds: how to read them from text.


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


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled rows. `values[row, column]` holds a number, the index of a nominal label, or NaN for missing."""

    name: str
    schema: Schema
    values: Floats
    weights: Floats
    notices: tuple[str, ...] = ()  # what was decided in reading it
    kept_rows: Ints | None = field(default=None, repr=False)  # see `source_rows`; None if no row was left out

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

    @cached_property
    def digest(self) -> str:
        """A hash of all that a learner can see. It keys the cache and identifies the data in result folders."""
        header = [[[column.name, column.labels] for column in self.schema.columns], self.schema.class_index]
        digest = hashlib.sha256(json.dumps(header).encode())
        # NaN has many bit patterns, and the one a reader produces is of no interest.
        digest.update(np.ascontiguousarray(np.where(np.isnan(self.values), np.nan, self.values), dtype="<f8"))
        digest.update(np.ascontiguousarray(self.weights, dtype="<f8"))
        return digest.hexdigest()
