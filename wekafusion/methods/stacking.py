"""The meta level of WEKA's Stacking, built from fits that have already been made."""

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.data import Column, Dataset, Schema
from wekafusion.folds import Split
from wekafusion.methods.evidence import Evidence


def meta_values(probabilities: Floats) -> Floats:
    """A row for each row, with columns learner by learner and class by class, then a missing class."""
    columns = np.concatenate([*probabilities, np.full((probabilities.shape[1], 1), np.nan)], axis=1)
    return np.where(np.isfinite(columns), columns, np.nan)


def meta_problem(data: Dataset, evidence: Evidence, unseen: Floats | None = None) -> tuple[Dataset, Split]:
    """The meta learner's data: the out-of-fold rows to train on, then the members' answers for any `unseen` rows."""
    values = meta_values(evidence.probabilities)
    values[:, -1] = evidence.labels
    training_rows = len(values)
    if unseen is not None:
        values = np.concatenate([values, meta_values(unseen)])
    columns = [
        Column(f"member {member + 1}: {label}") for member in range(len(evidence)) for label in data.schema.classes
    ]
    schema = Schema((*columns, Column("class", data.schema.classes)), len(columns))
    weights = np.concatenate([evidence.weights, np.ones(len(values) - training_rows)])
    rows = np.arange(len(values))
    return Dataset(data.name, schema, values, weights), Split(rows[:training_rows], rows[training_rows:])
