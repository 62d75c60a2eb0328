"""A model's answers for a table, and how they compare with the classes that the table holds."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from wekafusion.arrays import Floats, Ints
from wekafusion.data import Encoded, Field, Table, encode
from wekafusion.data.wording import counted, shown
from wekafusion.estimators.fitted import Fitted


@dataclass(frozen=True, eq=False)
class Predictions:
    """`classes` are those that the model offers, in their declared order."""

    classes: tuple[str, ...]
    probabilities: Floats
    rows: Encoded

    @classmethod
    def of(cls, fitted: Fitted, table: Table) -> Self:
        rows = encode(table, fitted.schema)
        classes = tuple(fitted.schema.classes[place] for place in np.flatnonzero(fitted.offered))
        return cls(classes, fitted.probabilities(rows.values)[:, fitted.offered], rows)

    @property
    def predicted(self) -> Ints:
        return self.probabilities.argmax(axis=1)

    def table(self) -> Table:
        """The column `prediction`, then `p(label)` for each class."""
        fields = [Field("prediction", "nominal", self.predicted.astype(np.float64), self.classes)]
        fields += [Field(f"p({label})", "numeric", self.probabilities[:, at]) for at, label in enumerate(self.classes)]
        return Table("predictions", "The predictions", tuple(fields), np.ones(len(self.probabilities)))

    def score(self) -> str:
        """The error and the confusion matrix over the rows that have a class, or nothing if there are none."""
        labels, names = self.rows.labels, self.rows.classes
        if labels is None or not self.rows.weights[labels >= 0].any():
            return ""
        known = labels >= 0
        places = np.array([names.index(label) for label in self.classes])
        actual, predicted, weights = labels[known], self.predicted[known], self.rows.weights[known]
        wrong = actual != places[predicted]
        listed = np.union1d(actual, places)
        matrix = np.zeros((len(listed), len(places)))
        np.add.at(matrix, (np.searchsorted(listed, actual), predicted), weights)
        confusion = pd.DataFrame(matrix, [shown(names[at]) for at in listed], list(map(shown, self.classes)))
        remarks = [f"{wrong.sum():,} of {counted(len(wrong), 'row')} wrong"]
        if (weights != 1).any():
            remarks.append("the error and the matrix use the rows' weights")
        if not known.all():
            remarks.append(f"{counted(int((~known).sum()), 'row')} without a class not counted")
        return (
            f"Test error: {weights[wrong].sum() / weights.sum():.4f} ({'; '.join(remarks)})\n"
            "Confusion matrix, with actual classes down and predicted ones across:\n"
            + confusion.to_string(float_format="{:.10g}".format)
        )
