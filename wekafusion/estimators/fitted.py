"""A predictor with all that stands between it and the caller's rows and labels."""

from dataclasses import dataclass, replace

import numpy as np

from wekafusion.arrays import Floats, Mask
from wekafusion.data import Schema
from wekafusion.data.wording import counted
from wekafusion.errors import notify
from wekafusion.estimators.inputs import Inputs, Training
from wekafusion.estimators.labels import Labels
from wekafusion.estimators.predictor import Predictor, Summary
from wekafusion.fusion.votes import answered, normalise


@dataclass(frozen=True, eq=False)
class Fitted:
    """`prior` holds each class's share of the training weight, and `rows` the number of training rows."""

    predictor: Predictor
    schema: Schema
    inputs: Inputs
    labels: Labels
    prior: Floats
    rows: int

    @classmethod
    def of(cls, predictor: Predictor, training: Training) -> Fitted:
        data = training.data
        prior = normalise(np.bincount(data.labels, data.weights, len(data.schema.classes)).astype(np.float64))
        return cls(predictor, data.schema, training.inputs, training.labels, prior, len(training.whole.train))

    @property
    def offered(self) -> Mask:
        """The schema's classes that can be predicted: all but a categorical y's unused categories."""
        return np.isin(np.arange(len(self.prior)), self.labels.places)

    def probabilities(self, values: Floats) -> Floats:
        """probabilities[row, class of the schema]. A row that gets no answer gets the prior."""
        probabilities = answered(self.predictor.predict(values))
        if not self.offered.all():
            probabilities = normalise(probabilities * self.offered)
        silent = ~probabilities.any(axis=1, keepdims=True)
        if silent.any():
            notify(f"The model has no answer for {counted(int(silent.sum()), 'row')}, and gives the classes' shares.")
        return np.where(silent, self.prior, probabilities)

    def decide(self, probabilities: Floats) -> np.ndarray:
        """The caller's label for each row. A tie goes to the class declared first, as in WEKA."""
        order = np.argsort(self.labels.places)
        return self.labels.values[order[probabilities[:, self.offered].argmax(axis=1)]]

    def summary(self) -> Summary:
        summary = self.predictor.summary()
        data = f"{counted(self.rows, 'row')}, {counted(len(self.schema.features), 'column')}"
        classes = f"{self.schema.class_column.name} ({len(self.labels.values)} classes)"
        return replace(summary, facts={"Trained on": data, "Class": classes, **summary.facts})
