"""What a source holds and what would be decided about it, even where its class would be refused."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from wekafusion.data import limits
from wekafusion.data.features import Decision
from wekafusion.data.preparing import decide_columns, kept_names, remarks, to_dataset, unlabelled_notice
from wekafusion.data.table import Field, Table
from wekafusion.data.target import choose_class
from wekafusion.errors import InputError


@dataclass(frozen=True)
class ColumnFacts:
    name: str
    kind: str
    missing: int
    distinct: int
    use: str


@dataclass(frozen=True)
class Description:
    """The counts are those of the source, before any row or column is left out."""

    name: str
    rows: int
    columns: tuple[ColumnFacts, ...]
    class_name: str
    class_counts: dict[str, int]  # rows, not weights; empty if there are more classes than the limit
    total_weight: float | None  # None if every row has weight 1
    notices: tuple[str, ...]
    refusal: str | None  # why `load` would refuse it

    @property
    def missing_cells(self) -> int:
        return sum(column.missing for column in self.columns)


def describe(table: Table, target: str | None = None, keep: Collection[str] = ()) -> Description:
    """A broken cell raises `InputError`, as it does in `load`."""
    chosen, notices = choose_class(table, next(iter(table.outputs), None) if target is None else target)
    classes = chosen.labelled()
    decisions = decide_columns(table, classes, kept_names(table, keep))
    try:
        to_dataset(table, target, keep)
        refusal = None
    except InputError as error:
        refusal = str(error)
    columns = tuple(
        _facts(chosen if refusal else classes, "class") if field is chosen else _facts(field, _use(decision))
        for field, decision in zip(table.fields, decisions, strict=True)
    )
    return Description(
        name=table.name,
        rows=len(table),
        columns=columns,
        class_name=classes.name,
        class_counts=classes.counts() if len(classes.labels) <= limits.CLASSES else {},
        total_weight=float(table.weights.sum()) if (table.weights != 1).any() else None,
        notices=table.notices + notices + unlabelled_notice(classes) + remarks(decisions),
        refusal=refusal,
    )


def _facts(field: Field, use: str) -> ColumnFacts:
    present = field.present
    kind = "nominal" if field.has_labels and use in ("class", "feature") else field.kind
    return ColumnFacts(field.name, kind, len(field.values) - len(present), len(np.unique(present)), use)


def _use(decision: Decision) -> str:
    if decision.column is None:
        return "left out"
    return f"feature, times 1e{decision.column.scale}" if decision.column.scale > 0 else "feature"
