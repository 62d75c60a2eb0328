"""The public data sets of the two papers, by name, each in the version that a paper used."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np

from wekafusion.data.arff import parse_arff
from wekafusion.data.arff_tokens import quote
from wekafusion.data.dataset import Dataset
from wekafusion.data.download import PublicFile, locate
from wekafusion.data.preparing import to_dataset
from wekafusion.data.table import Field, Table
from wekafusion.data.text import read_text
from wekafusion.errors import unknown

PAPERS = ("tsoumakas2005", "gorecki2013")  # A bare name means the version of the first of these that used the set.


@dataclass(frozen=True)
class Version:
    """A set as one paper used and described it."""

    printed_name: str
    table1_id: int | None
    printed_counts: Mapping[str, float]  # those of rows, classes, features, numeric, nominal, missing_percent it gives
    drop_columns: Sequence[str] = ()
    complete_rows_only: bool = False


@dataclass(frozen=True)
class Entry:
    """Where a set comes from and how its files are laid out."""

    name: str
    credit: str
    notes: str
    files: tuple[PublicFile, ...]  # Their rows follow one another.
    class_name: str
    versions: Mapping[str, Version]  # by paper
    columns: Sequence[str]  # for files without a header
    nominal: Mapping[str, Sequence[str]]  # the labels of those among `columns` that are not numeric
    one_hot: Sequence[str]  # indicator columns that together make the class


def names(paper: str | None = None) -> tuple[str, ...]:
    """The sets that a paper used, or all of them, in alphabetical order."""
    if paper is not None and paper not in PAPERS:
        raise unknown("paper", paper, PAPERS)
    return tuple(name for name, each in _entries().items() if paper is None or paper in each.versions)


def entry(name: str) -> Entry:
    if name not in _entries():
        raise unknown("data set", name, names())
    return _entries()[name]


def load(name: str, paper: str | None = None, data_dir: str | os.PathLike[str] | None = None) -> Dataset:
    """A set exactly as the paper used it: nothing is rescaled, and no column is taken for an identifier."""
    return to_dataset(read(name, paper, data_dir))


def read(name: str, paper: str | None = None, data_dir: str | os.PathLike[str] | None = None) -> Table:
    """The same as a table."""
    source = entry(name)
    if paper is not None and name not in names(paper):
        raise unknown(f"data set of {paper}", name, names(paper))
    version = source.versions[paper or min(source.versions, key=PAPERS.index)]
    text = "\n".join(read_text(locate(file, data_dir))[0] for file in source.files)
    table = parse_arff(_header(source, version) + text, name, name)
    fields = [each for each in table.fields if each.name not in (*version.drop_columns, *source.one_hot)]
    if source.one_hot:
        classes = np.argmax([table[label].values for label in source.one_hot], axis=0)
        fields.append(Field(source.class_name, "nominal", classes.astype(float), tuple(source.one_hot)))
    rows = np.arange(len(table))
    if version.complete_rows_only:
        rows = rows[~np.isnan(np.stack([each.values for each in fields])).any(axis=0)]
    kept = tuple(each.take(rows) for each in fields)
    return Table(name, name, kept, table.weights[rows], outputs=(source.class_name,), curated=True)


def _header(source: Entry, version: Version) -> str:
    """The ARFF header that a file of bare rows lacks."""
    types = dict.fromkeys(version.drop_columns, "string")
    types |= {name: "{" + ",".join(map(quote, labels)) + "}" for name, labels in source.nominal.items()}
    lines = [f"@attribute {quote(name)} {types.get(name, 'numeric')}\n" for name in source.columns]
    return "".join(lines) + "@data\n" if lines else ""


@cache
def _entries() -> dict[str, Entry]:
    facts = json.loads(resources.files(__package__).joinpath("catalogue.json").read_bytes())
    return {
        name: Entry(
            name=name,
            credit=each["credit"],
            notes=each.get("notes", ""),
            files=tuple(PublicFile(**file) for file in each["files"]),
            class_name=each["class"],
            versions={paper: Version(**version) for paper, version in each["versions"].items()},
            columns=each.get("columns", ()),
            nominal=each.get("nominal", {}),
            one_hot=each.get("one_hot", ()),
        )
        for name, each in facts.items()
    }
