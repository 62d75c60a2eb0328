"""The caller's labels, of any type, and the texts by which learners know them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from wekafusion.arrays import Ints
from wekafusion.data.frames import label_text
from wekafusion.errors import InputError


@dataclass(frozen=True, eq=False)
class Labels:
    """`values` are sorted, as scikit-learn wants its `classes_`. Value i is class `places[i]` of the schema."""

    values: np.ndarray
    places: Ints

    @classmethod
    def declared(cls, classes: tuple[str, ...]) -> Labels:
        """Every class of a data set, as text."""
        values = np.array(classes, dtype=object)
        places = np.argsort(values)
        return cls(values[places], places)


def read_labels(y: Any) -> tuple[Labels, tuple[str, ...], Ints]:
    """The labels that occur, the schema's classes, and each row's index into those.

    A categorical's classes stay as declared, unused ones too, because WEKA's answers depend on their number and order.
    """
    column = _column(y)
    if column.isna().any():
        raise InputError(f"Input y contains NaN: {column.isna().sum()} rows have no label. Leave them out.")
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, distinct = column.cat.codes.to_numpy(np.int64), np.asarray(column.cat.categories)
        used = np.unique(codes)
        places = used[_order(distinct[used])]
    else:
        values = column.to_numpy()
        if (numbers := column.infer_objects().to_numpy()).dtype.kind in "fc":
            _refuse_measurements(numbers)
        codes, distinct = pd.factorize(values)
        order = _order(distinct)
        codes, distinct, places = np.argsort(order)[codes], distinct[order], np.arange(len(order))
    if isinstance(y, np.ndarray):
        distinct = distinct.astype(y.dtype)
    texts = tuple(map(label_text, distinct))
    if len(set(texts)) < len(texts):  # Such as 1 and "1".
        texts = tuple(map(repr, distinct))
    return Labels(distinct[places], places.astype(np.int64)), texts, codes.astype(np.int64)


def _column(y: Any) -> pd.Series:
    if isinstance(y, pd.Series | pd.Categorical | pd.Index):
        return pd.Series(y)
    if isinstance(y, list | tuple) and not any(isinstance(label, list | np.ndarray) for label in y):
        return pd.Series(list(y))  # numpy would turn [1, "a"] into text.
    try:
        flat = column_or_1d(y, warn=True)
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from error
    return (
        y.iloc[:, 0] if isinstance(y, pd.DataFrame) else pd.Series(flat, dtype=object if flat.dtype == object else None)
    )


def _refuse_measurements(numbers: np.ndarray) -> None:
    try:
        if np.isinf(numbers).any():
            raise ValueError("Input y contains infinity.")
        check_classification_targets(numbers)
    except ValueError as error:
        raise InputError(f"{error} If these numbers are classes, make y a categorical.") from error


def _order(values: np.ndarray) -> Ints:
    try:
        return np.argsort(values)
    except TypeError:
        return np.argsort([repr(value) for value in values])
