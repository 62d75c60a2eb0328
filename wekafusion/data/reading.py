"""The one way in: from whatever the user names to a table or a data set."""

import difflib
import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekafusion.data import catalogue
from wekafusion.data.arff import is_arff, parse_arff
from wekafusion.data.dataset import Dataset
from wekafusion.data.delimited import parse_delimited
from wekafusion.data.preparing import to_dataset
from wekafusion.data.table import Table
from wekafusion.data.text import read_text
from wekafusion.errors import InputError, notify
lazy from wekafusion.data import binary
lazy from wekafusion.data.frames import from_frame

Folder = str | os.PathLike[str] | None

_OTHER_PROGRAMS = (".xls", ".xlsb", ".ods", ".numbers", ".zip", ".json", ".xml", ".xrff", ".sav", ".dta", ".rds")


def load(source: Any, target: str | None = None, *, keep: Collection[str] = (), data_dir: Folder = None) -> Dataset:
    """Read a data set. What was decided on the way is raised as `Notice` warnings and kept in its `notices`.

    Parameters
    ----------
    source : path, catalogue name or DataFrame
        An ARFF, KEEL, CSV or TSV file (each may be gzipped), or an Excel or Parquet file. A file wins over a set of
        the catalogue that has the same name. A `Dataset` is returned as it is, unless `target` is another column.
    target : str, optional
        The class column. The default is KEEL's output, or else the last column.
    keep : names of columns
        Columns to use although they look like identifiers, free text or, for the class, measurements.
    data_dir : path, optional
        A folder that holds the catalogue's files, in place of downloading them. The default is $WEKAFUSION_DATA_DIR.
    """
    data = load_quietly(source, target, keep=keep, data_dir=data_dir)
    for notice in data.notices if data is not source else ():
        notify(notice)
    return data


def load_quietly(
    source: Any, target: str | None = None, *, keep: Collection[str] = (), data_dir: Folder = None
) -> Dataset:
    """`load`, for a caller that passes the notices on itself."""
    if isinstance(source, Dataset) and target in (None, source.schema.class_column.name):
        return source
    return to_dataset(read_table(source, data_dir=data_dir), target, keep)


def read_table(source: Any, *, names: Sequence[str] | None = None, data_dir: Folder = None) -> Table:
    """Every row and column of a file, catalogue set, DataFrame or 2-D array. `names` renames a frame's or array's."""
    if isinstance(source, Table):
        return source
    if isinstance(source, Dataset):
        return source.table()
    if isinstance(source, str | os.PathLike):
        table = _read_named(os.fspath(source), data_dir)
    else:
        table = from_frame(source, names)
    if not len(table) or not table.fields:
        raise InputError(f"{table.origin} has no {'columns' if len(table) else 'rows'}.")
    return table


def _read_named(source: str, data_dir: Folder) -> Table:
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own method fails on a name such as ~old.csv)
    try:
        if path.exists() and not path.is_dir():
            return _read_file(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if source in catalogue.names():
        return catalogue.read(source, data_dir=data_dir)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    close = difflib.get_close_matches(source.lower(), catalogue.names(), n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    raise InputError(f"There is no file {path}, and no set of that name in the catalogue.{guess}")


def _read_file(path: Path) -> Table:
    unzipped = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    name, suffix = unzipped.stem, unzipped.suffix.lower()
    if suffix in _OTHER_PROGRAMS:
        raise InputError(f"{path}: {suffix} files cannot be read. Save the table as CSV, ARFF, .xlsx or Parquet.")
    if suffix in (".xlsx", ".xlsm", ".parquet", ".pq"):
        return (binary.read_excel if suffix.startswith(".x") else binary.read_parquet)(path, name)
    text, notices = read_text(path)
    table = (parse_arff if suffix == ".arff" or is_arff(text) else parse_delimited)(text, name, str(path))
    return replace(table, notices=notices + table.notices)
