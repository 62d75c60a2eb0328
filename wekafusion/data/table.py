"""What a reader returns: typed columns with every row, before a class is chosen or anything is left out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.data.wording import listed, quoted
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
    as_typed: Callable[[], "Field"] | None = field(default=None, repr=False)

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

    def relabelled(self, texts: Sequence[str | None]) -> "Field":
        """A text column with `texts` in place of the labels. Equal texts merge, and None stands for missing."""
        labels = sorted({text for text in texts if text is not None})
        index: dict[str | None, float] = {None: np.nan, **{label: code for code, label in enumerate(labels)}}
        return Field(self.name, "text", self.recoded([index[text] for text in texts]), tuple(labels))

    def take(self, rows: Ints) -> "Field":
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

    def __post_init__(self) -> None:
        repeated = [name for name, count in Counter(self.names).items() if count > 1]
        if repeated:
            raise InputError(f"{self.origin}: more than one column is named {listed(repeated)}. Rename them.")

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, name: str) -> Field:
        for column in self.fields:
            if column.name == name:
                return column
        raise unknown("column", name, [known if known.isprintable() else quoted(known) for known in self.names])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.fields)

    def fault(self, row: int, column: str, problem: str) -> InputError:
        """The error for one cell."""
        place = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return InputError(f"{self.origin}, {place}, column {quoted(column)}: {problem}.")

    def converted(self, column: Field, per_label: Floats, expected: str) -> Floats:
        """`column.recoded(per_label)`, where NaN marks a label that is not what was `expected` and is refused."""
        values = column.recoded(per_label)
        for row in np.flatnonzero(np.isnan(values) & ~np.isnan(column.values))[:1]:
            raise self.fault(row, column.name, f"{quoted(column.labels[int(column.values[row])])} is not {expected}")
        return values
