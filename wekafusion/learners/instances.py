"""A Dataset's rows as WEKA Instances. Each row crosses to Java once, however many fits use it."""

import threading
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from wekafusion import jvm
from wekafusion.arrays import Floats, Ints
from wekafusion.data import Dataset, Schema
from wekafusion.folds import Split


def header_of(schema: Schema) -> Any:
    return jvm.to_header(((column.name, column.labels) for column in schema.columns), schema.class_index)


def training_instances(data: Dataset, split: Split) -> Any:
    """The split's training rows, for one fit alone."""
    return _mirror(data).instances(data, split, labelled=True)


def held_out_instances(data: Dataset, split: Split) -> Any:
    """The split's test rows with their class missing, for one fit alone."""
    return _mirror(data).instances(data, split, labelled=False)


def fresh_instances(header: Any, values: Floats, *, labelled: bool) -> Any:
    """Instances of unit weight, made from rows that no other fit shares."""
    hidden = None if labelled else int(header.classIndex())
    return _fill(header, jvm.java_list(_rows(values, np.ones(len(values)), hidden), "weka.core.Instance"))


def _rows(values: Floats, weights: Floats, hidden: int | None) -> list[Any]:
    if hidden is not None:
        values = values.copy()
        values[:, hidden] = np.nan
    return jvm.to_rows(values, weights)


def _fill(header: Any, rows: Any) -> Any:
    # Instances.add makes a shallow copy, and an Instance copies its values before any change, so sharing is safe.
    instances = jvm.jclass("weka.core.Instances")(header, 0)
    instances.addAll(rows)
    return instances


class _Mirror:
    """The Java side of one Dataset. It holds no reference to the Dataset, and goes when that does."""

    def __init__(self, data: Dataset) -> None:
        self._header = header_of(data.schema)
        self._rows = np.empty((2, len(data)), dtype=object)
        self._made = np.zeros((2, len(data)), dtype=bool)
        self._lists: WeakKeyDictionary[Split, dict[bool, Any]] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def instances(self, data: Dataset, split: Split, *, labelled: bool) -> Any:
        with self._lock:
            lists = self._lists.setdefault(split, {})
            if labelled not in lists:
                lists[labelled] = self._list(data, split.train if labelled else split.test, labelled)
        return _fill(self._header, lists[labelled])

    def _list(self, data: Dataset, wanted: Ints, labelled: bool) -> Any:
        rows, made = self._rows[int(labelled)], self._made[int(labelled)]
        new = wanted[~made[wanted]]
        if len(new):
            hidden = None if labelled else data.schema.class_index
            rows[new] = np.fromiter(_rows(data.values[new], data.weights[new], hidden), dtype=object, count=len(new))
            made[new] = True
        return jvm.java_list(rows[wanted].tolist(), "weka.core.Instance")


_mirrors: WeakKeyDictionary[Dataset, _Mirror] = WeakKeyDictionary()
_mirrors_lock = threading.Lock()


def _mirror(data: Dataset) -> _Mirror:
    with _mirrors_lock:
        if data not in _mirrors:
            _mirrors[data] = _Mirror(data)
        return _mirrors[data]
