"""Numbers for scikit-learn learners, which take neither nominal nor missing values."""

from dataclasses import dataclass

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.data import Schema


@dataclass(frozen=True, eq=False)
class Encoder:
    """Numeric columns, with the training median for missing values, then an indicator for each label seen in training.

    A missing or unseen label sets none of its column's indicators. Indicator i is 1 where column `nominal[i]` holds
    the label `codes[i]`.
    """

    numeric: Ints
    medians: Floats
    nominal: Ints
    codes: Floats

    @classmethod
    def fit(cls, schema: Schema, training: Floats) -> Encoder:
        numeric = [index for index, column in enumerate(schema.columns) if column.labels is None]
        numbers = training[:, numeric]
        gaps = np.isnan(numbers)
        medians = np.median(numbers, axis=0)
        for column in np.flatnonzero(gaps.any(axis=0)):
            known = numbers[~gaps[:, column], column]
            medians[column] = np.median(known) if len(known) else 0.0
        indicators = [
            (index, code)
            for index, column in enumerate(schema.columns)
            if column.labels is not None and index != schema.class_index
            for code in np.unique(training[:, index]).tolist()
            if not np.isnan(code)
        ]
        nominal, codes = np.array(indicators, dtype=np.float64).reshape(-1, 2).T
        return cls(np.array(numeric, dtype=np.int64), medians, nominal.astype(np.int64), codes.copy())

    def transform(self, values: Floats) -> Floats:
        numbers = values[:, self.numeric]
        parts = [np.where(np.isnan(numbers), self.medians, numbers), values[:, self.nominal] == self.codes]
        return np.ascontiguousarray(np.hstack(parts))
