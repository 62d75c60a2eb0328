"""What selection and weights can follow: a loss of predictions, for which lower is better."""

from dataclasses import dataclass

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.errors import unknown
from wekafusion.fusion.measures import brier_scores, error_rates


@dataclass(frozen=True)
class Criterion:
    """A `balanced` one counts every class the same. One that is not on `decisions` scores the probabilities."""

    name: str
    label: str
    balanced: bool = False
    decisions: bool = True

    def row_weights(self, labels: Ints, weights: Floats) -> Floats:
        """What each row counts for. The total stays the same."""
        if not self.balanced:
            return weights
        totals = np.bincount(labels, weights)
        return weights / totals[labels] * (totals.sum() / np.count_nonzero(totals))

    def losses(self, probabilities: Floats, labels: Ints, weights: Floats) -> Floats:
        """The loss of each predictor in probabilities[predictor, row, class]."""
        measure = error_rates if self.decisions else brier_scores
        return measure(probabilities, labels, self.row_weights(labels, weights))

    def merit(self, losses: Floats) -> Floats:
        """From 1 for no loss to 0 for the largest possible. For a learner that is always sure, this is its accuracy."""
        return np.maximum(1 - losses / (1 if self.decisions else 2), 0)


ERROR = Criterion("error", "error")
CRITERIA = {
    criterion.name: criterion
    for criterion in (
        ERROR,
        Criterion("balanced_error", "balanced error", balanced=True),
        Criterion("brier", "Brier score", decisions=False),
    )
}


def find_criterion(name: object) -> Criterion:
    try:
        return CRITERIA[str(name).replace("-", "_")]
    except KeyError:
        raise unknown("criterion", name, CRITERIA) from None
