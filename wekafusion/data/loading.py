"""From whatever the user names to a data set."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from wekafusion.data import catalogue
from wekafusion.data.arff import parse_arff
from wekafusion.data.dataset import Column, Dataset, Schema
from wekafusion.data.text import read_text


def load(
    source: Any,
    target: str | None = None,
    *,
    keep: Collection[str] = (),
    data_dir: str | os.PathLike[str] | None = None,
) -> Dataset:
    """Read an ARFF file or a set of the catalogue."""
    if isinstance(source, Dataset):
        return source
    path = Path(source)
    if not path.is_file() and source in catalogue.names():
        return catalogue.load(source, data_dir=data_dir)
    table = parse_arff(read_text(path)[0], path.stem, str(path))
    columns = tuple(Column(each.name, each.labels if each.has_labels else None) for each in table.fields)
    index = table.fields.index(table[target or table.names[-1]])
    rows = np.flatnonzero(~np.isnan(table.fields[index].values))
    values = np.column_stack([each.values[rows] for each in table.fields])
    return Dataset(table.name, Schema(columns, index), values, table.weights[rows], kept_rows=rows)
