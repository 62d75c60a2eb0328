"""From a table to the data set that learners see."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wekafusion.arrays import Floats
from wekafusion.data import limits
from wekafusion.data.dataset import Column, Dataset, Schema
from wekafusion.data.features import Decision, as_it_is, decide, lookalikes
from wekafusion.data.table import Field, Table
from wekafusion.data.target import check_class, choose_class
from wekafusion.data.wording import counted, listed, quoted
from wekafusion.errors import InputError, notify

_ROWS_AT_ONCE = 4096  # Turning columns into rows is quicker in pieces that fit the processor's cache.


def to_dataset(table: Table, target: str | None = None, keep: Collection[str] = ()) -> Dataset:
    """Choose the class, and leave out the rows that have none and the columns that are no features."""
    kept = kept_names(table, keep)
    chosen, notices = choose_class(table, target)
    classes = check_class(table, chosen, insist=chosen.name in kept)
    decisions = decide_columns(table, classes, kept)
    return _assemble(table, decisions, classes.name, table.weights, notices + unlabelled_notice(classes))


def make_dataset(
    features: Table,
    labels: ArrayLike,
    classes: Sequence[str],
    weights: ArrayLike | None = None,
    class_name: str = "class",
) -> Dataset:
    """A data set from features and, for each row, an index into `classes`. The class becomes the last column.

    The caller has chosen the features, so numbers are never taken for identifiers, and the class is not questioned.
    """
    codes = np.asarray(labels, dtype=float)
    row_weights = features.weights if weights is None else np.array(weights, dtype=float)
    for what, array in (("labels", codes), ("weights", row_weights)):
        if array.shape != (len(features),):
            raise InputError(f"There are {counted(len(features), 'row')}, but the {what} have shape {array.shape}.")
    if len(set(classes)) < len(classes) or not np.isin(codes, np.arange(len(classes))).all():
        raise InputError("The classes must be distinct, and every label an index into them.")
    limits.check(len(classes), limits.CLASSES, "classes", features.origin)
    while class_name.casefold() in (name.strip().casefold() for name in features.names):
        class_name += "_"
    remedy = "make it a categorical column to keep it"
    decisions = [decide(features, each, keep=False, identifiers=False, remedy=remedy) for each in features.fields]
    decisions.append(Decision(class_name, Column(class_name, tuple(classes)), codes))
    data = _assemble(features, decisions, class_name, row_weights, ())
    for notice in data.notices:
        notify(notice)
    return data


def kept_names(table: Table, keep: Collection[str]) -> set[str]:
    return {table[str(name)].name for name in ([keep] if isinstance(keep, str) else keep)}


def decide_columns(table: Table, classes: Field, kept: Collection[str]) -> list[Decision]:
    """A decision for every column, in order."""
    declared = {*table.inputs, *table.outputs, *kept}

    def decision(field: Field) -> Decision:
        if field.name == classes.name:
            return replace(as_it_is(classes), remark=lookalikes(classes))
        if table.curated:
            return as_it_is(field)
        remedy = "name it with --keep to use it as it is"
        if table.inputs and field.name not in declared:
            return Decision(field.name, None, field.values, f"left out, as it is not among the @inputs ({remedy})")
        return decide(table, field, keep=field.name in kept, identifiers=True, remedy=remedy)

    return [decision(field) for field in table.fields]


def unlabelled_notice(classes: Field) -> tuple[str, ...]:
    absent = len(classes.values) - len(classes.present)
    return (
        (f"Left out {counted(absent, 'row')} with no value for the class, {quoted(classes.name)}.",) if absent else ()
    )


def remarks(decisions: Iterable[Decision]) -> tuple[str, ...]:
    """A sentence for each thing that was done, naming the columns that it was done to."""
    names = defaultdict(list)
    for decision in decisions:
        if decision.remark:
            names[decision.remark].append(decision.name)
    return tuple(f"Column{'s' * (len(each) > 1)} {listed(each)}: {remark}." for remark, each in names.items())


def _assemble(
    table: Table, decisions: list[Decision], class_name: str, weights: Floats, notices: tuple[str, ...]
) -> Dataset:
    used = {decision.column: decision.values for decision in decisions if decision.column is not None}
    if len(used) < 2:
        causes = " ".join(remarks(decisions)) or "If the file has more columns, check what separates them."
        raise InputError(f"{table.origin} has no column to learn from besides the class. {causes}")
    schema = Schema(tuple(used), [column.name for column in used].index(class_name))
    rows = np.flatnonzero(~np.isnan(used[schema.class_column]))
    _check_weights(weights[rows], table.origin)
    values = np.empty((len(rows), len(used)))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        for index, (column, own) in enumerate(used.items()):
            values[some, index] = column.rescaled(own[rows[some]])
    unscaled = {column.name: own[rows] for column, own in used.items() if column.scale}
    notices = table.notices + notices + remarks(decisions)
    return Dataset(table.name, schema, values, weights[rows], notices, rows, unscaled)


def _check_weights(weights: Floats, origin: str) -> None:
    if not ((weights >= 0) & (weights <= limits.MAGNITUDE)).all():
        raise InputError(f"{origin}: every row's weight must be a number from 0 to {limits.MAGNITUDE:g}.")
    if not weights.any():
        raise InputError(f"{origin}: every row's weight is zero, so there is nothing to learn from.")
