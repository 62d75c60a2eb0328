"""What a reader returns: typed columns with every row, before a class is chosen or anything is left out."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from wekafusion.arrays import Floats, Ints, Mask
from wekafusion.data import dates, limits
from wekafusion.data.numerals import number_text
from wekafusion.data.wording import listed, quoted, shown
from wekafusion.errors import InputError, unknown

Kind = Literal["numeric", "nominal", "text", "date"]


@dataclass(frozen=True, eq=False)
class Field:
    """One column. `values` holds NaN for missing, and otherwise, by kind:

    numeric   the number
    date      milliseconds since 1970 began, in UTC
    nominal   an index into `labels`, which the source declared: an ARFF list or a pandas categorical
    text      an index into `labels`, the distinct texts in sorted order
    """

    name: str
    kind: Kind
    values: Floats
    labels: tuple[str, ...] = ()
    date_format: str | None = None  # how dates were written, in strptime's notation
    # Where the kind was inferred from text, this reads the column again as that text, so that 01 can stay 01.
    as_typed: Callable[[], Field] | None = field(default=None, repr=False)

    @classmethod
    def from_texts(cls, name: str, texts: Sequence[str | None]) -> Field:
        """A text column, in which None stands for missing."""
        labels = sorted(text for text in set(texts) if text is not None)
        index: dict[str | None, float] = {None: np.nan, **{label: code for code, label in enumerate(labels)}}
        return cls(name, "text", np.fromiter(map(index.__getitem__, texts), float, len(texts)), tuple(labels))

    @property
    def has_labels(self) -> bool:
        return self.kind in ("nominal", "text")

    @property
    def present(self) -> Floats:
        """The values that are not missing."""
        return self.values[~np.isnan(self.values)]

    def counts(self) -> dict[str, int]:
        """How many rows hold each label."""
        counts = np.bincount(self.present.astype(np.int64), minlength=len(self.labels))
        return dict(zip(self.labels, counts.tolist(), strict=True))

    def recoded(self, per_label: Sequence[float] | Floats) -> Floats:
        """For each row, the entry of `per_label` that stands for its label. Missing stays missing."""
        return np.append(per_label, np.nan)[np.nan_to_num(self.values, nan=-1).astype(np.int64)]

    def relabelled(self, texts: Sequence[str | None]) -> Field:
        """A text column with `texts` in place of the labels. Equal texts merge, and None stands for missing."""
        merged = Field.from_texts(self.name, texts)
        return replace(merged, values=self.recoded(merged.values))

    def labelled(self) -> Field:
        """The column as labels. Numbers keep their spelling where the source had one, and are in numerical order."""
        if self.has_labels:
            return self
        if self.as_typed is None:
            distinct, codes = np.unique(self.values, return_inverse=True)
            distinct = distinct[~np.isnan(distinct)]
            texts = dates.texts(distinct) if self.kind == "date" else map(number_text, distinct.tolist())
            return Field(self.name, "text", np.where(np.isnan(self.values), np.nan, codes), tuple(texts))
        typed = self.as_typed()
        known = ~np.isnan(typed.values)
        number_of_label = np.full(len(typed.labels), np.nan)
        number_of_label[typed.values[known].astype(np.int64)] = self.values[known]
        order = np.argsort(number_of_label, kind="stable")
        return Field(
            self.name, "text", typed.recoded(np.argsort(order).astype(float)), tuple(typed.labels[at] for at in order)
        )

    def take(self, rows: Ints) -> Field:
        as_typed = self.as_typed
        return replace(self, values=self.values[rows], as_typed=as_typed and (lambda: as_typed().take(rows)))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length with distinct names, and a weight for each row."""

    name: str
    origin: str  # what messages call the source: a path, or words such as "the data"
    fields: tuple[Field, ...]
    weights: Floats
    lines: Ints | None = None  # the physical line on which each row starts, if the source has lines
    outputs: tuple[str, ...] = ()  # KEEL's @outputs
    inputs: tuple[str, ...] = ()  # KEEL's @inputs
    notices: tuple[str, ...] = ()
    curated: bool = False  # A set of the catalogue is used exactly as it is.

    def __post_init__(self) -> None:
        repeated = [name for name, count in Counter(self.names).items() if count > 1]
        if repeated:
            raise InputError(f"{self.origin}: more than one column is named {listed(repeated)}. Rename them.")

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, name: str) -> Field:
        found = self.find([name])
        if not found:
            raise InputError(f"{self.origin}: {unknown('column', name, map(shown, self.names))}")
        return found[name]

    def find(self, names: Iterable[str]) -> dict[str, Field]:
        """Those of the named columns that are here. Where no name is equal, one that differs only in case will do."""
        wanted = dict.fromkeys(names)
        by_name = dict(zip(self.names, self.fields, strict=True))
        found = {name: by_name[name] for name in wanted if name in by_name}
        if len(found) < len(wanted):
            spare = _by_folded(name for name in by_name if name not in wanted)
            absent = _by_folded(name for name in wanted if name not in found)
            found |= {name: by_name[spare[key]] for key, name in absent.items() if key in spare}
        return found

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.fields)

    def refuse(self, column: Field, labels: Sequence[bool] | Mask, problem: str) -> None:
        """Raise for the first row, if any, that holds one of the marked labels. `problem` follows the value."""
        for row in np.flatnonzero(column.recoded(np.asarray(labels, dtype=float)) == 1)[:1]:
            place = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
            value = quoted(column.labels[int(column.values[row])])
            raise InputError(f"{self.origin}, {place}, column {quoted(column.name)}: {value} {problem}.")

    def converted(self, column: Field, per_label: Floats, expected: str) -> Floats:
        """`column.recoded(per_label)`, where NaN marks a label that is not what was `expected` and is refused."""
        self.refuse(column, np.isnan(per_label), f"is not {expected}")
        return column.recoded(per_label)

    def check_magnitude(self, column: Field, values: Floats) -> None:
        """Refuse the first of `values`, which were made from `column`, that is infinite or would overflow a learner."""
        rows = np.abs(values) > limits.MAGNITUDE
        if rows.any():
            typed = column.labelled()
            problem = f"is infinite or too large (the limit is {limits.MAGNITUDE:g}). Correct it, or mark it as missing"
            self.refuse(typed, np.isin(np.arange(len(typed.labels)), typed.values[rows]), problem)


def _by_folded(names: Iterable[str]) -> dict[str, str]:
    """Names by their form without case or outer spaces, leaving out those that then collide."""
    pairs = [(unicodedata.normalize("NFC", name).strip().casefold(), name) for name in names]
    counts = Counter(key for key, _ in pairs)
    return {key: name for key, name in pairs if counts[key] == 1}
