"""What a caller passes as X, y, sample_weight and groups, in the terms of `wekafusion.data`."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from wekafusion.arrays import Floats, Ints
from wekafusion.data import Dataset, Table, load, make_dataset, read_table
from wekafusion.errors import InputError, notify
from wekafusion.estimators.labels import Labels, read_labels
from wekafusion.folds import Split
from wekafusion.learners.wrapper import is_instances, table_of

SMALLEST_MEAN_WEIGHT = 0.1


@dataclass(frozen=True)
class Inputs:
    """The columns that an estimator was given, those it left out included. An array's are not `named`."""

    names: tuple[str, ...]
    named: bool

    def table(self, X: Any, estimator: str) -> Table:
        """New rows. Columns go by position only where the training data or these rows have no names."""
        source = _source(X)
        if not _is_named(source):
            return self._by_position(source, estimator)
        table = read_table(source)
        if self.named or set(self.names) <= set(table.names) or not isinstance(source, pd.DataFrame):
            return table
        if any(isinstance(name, str) for name in source.columns):
            notify(f"{estimator} was fitted without column names, so these columns are taken in their order.")
        return self._by_position(source, estimator)

    def _by_position(self, source: Any, estimator: str) -> Table:
        if source.shape[1] != len(self.names):
            raise InputError(
                f"X has {source.shape[1]} features, but {estimator} is expecting {len(self.names)} features as input."
            )
        return read_table(source, names=self.names)


@dataclass(frozen=True, eq=False)
class Training:
    """The rows to learn from. `X` and `groups` are the caller's own, for a splitter to look at."""

    data: Dataset
    labels: Labels
    inputs: Inputs
    X: Any
    groups: Any = None

    def __post_init__(self) -> None:
        if len(np.unique(self.data.labels[self.whole.train])) < 2:
            raise InputError("The rows to learn from hold only one class, and two are needed.")

    def counted(self, rows: Ints) -> Ints:
        """`rows` without those of weight 0, which would still sway IBk and others if they were shown them."""
        return rows[self.data.weights[rows] > 0]

    @cached_property
    def whole(self) -> Split:
        """The split of a final fit: all rows, in the order given."""
        return Split(self.counted(np.arange(len(self.data))), np.empty(0, dtype=np.int64))


def read_training(X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Training:
    """Without `y`, X must bring its own class: a Dataset, a file or the wrapper's Instances."""
    source = _source(X)
    weights = None if sample_weight is None else _weights(sample_weight)
    if y is None:
        if not isinstance(source, Dataset | Table | str | os.PathLike):
            raise InputError("This estimator requires y to be passed, but the target y is None.")
        data = load(source)
        if weights is not None:
            if weights.shape != data.weights.shape:
                raise InputError(f"There are {len(data)} labelled rows, but {len(weights)} weights.")
            data = replace(data, weights=weights)
        inputs = Inputs(tuple(column.name for column in data.schema.features), named=True)
        return Training(data, Labels.declared(data.schema.classes), inputs, data.values, groups)
    table = read_table(source)
    table = replace(table, fields=tuple(field for field in table.fields if field.name not in table.outputs))
    labels, classes, codes = read_labels(y)
    name = y.name if isinstance(getattr(y, "name", None), str) else "class"
    data = make_dataset(table, codes, classes, weights, name)
    shown = source if hasattr(source, "shape") else data.values
    return Training(data, labels, Inputs(table.names, _is_named(source)), shown, groups)


def _source(X: Any) -> Any:
    """Something for `read_table`. Arrays get scikit-learn's checks, and so its messages."""
    if is_instances(X):
        return table_of(X)
    if hasattr(X, "to_pandas"):  # Polars and Arrow, whose column names an array would lose
        return X.to_pandas()
    if _is_named(X) or np.ma.isMaskedArray(X):
        return X
    try:
        array = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        return check_array(array, dtype=None, accept_sparse=["csr", "csc", "coo"], ensure_all_finite=False)
    except ValueError as error:
        raise InputError(str(error)) from error


def _is_named(source: Any) -> bool:
    return isinstance(source, pd.DataFrame | Dataset | Table | str | os.PathLike)


def _weights(sample_weight: Any) -> Floats:
    try:
        weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, copy=True, input_name="sample_weight")
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from error
    if (weights < 0).any() or not weights.any():
        raise InputError("The weights must not be negative, and at least one weight must be above zero.")
    mean = weights[weights > 0].mean()
    if mean >= SMALLEST_MEAN_WEIGHT:
        return weights
    notify("WEKA reads a weight as a number of rows, and these are tiny, so they were scaled to a mean of 1.")
    return weights / mean
