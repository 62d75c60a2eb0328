"""The logarithmic pool behind `auto`: a weighted product of the members' probabilities, fitted by penalised log loss.

The constants were set on the design sets of docs/auto.md, where halving or doubling one made little difference. A saved
model's answers depend on FLOOR. Sums go through einsum, which uses no BLAS threads, so that the weights do not
depend on the number of cores.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax
lazy from scipy.optimize import minimize

from wekafusion.arrays import Floats, Ints
from wekafusion.fusion.votes import answered

FLOOR = 0.02  # Added to each probability, so that no member has a veto.
WEIGHT_PENALTY = 0.1
OFFSET_PENALTY = 1.0
DOUBT_ROWS = 2.0  # This many rows' worth of label is spread over all classes, so no rows justify complete certainty.


def support(probabilities: Floats) -> Floats:
    """The logarithm of probability + FLOOR, rescaled to run from 0 to 1. An abstaining member gives 0 throughout."""
    return np.log1p(np.clip(answered(probabilities), 0, 1) / FLOOR) / np.log1p(1 / FLOOR)


@dataclass(frozen=True, eq=False)
class LogPool:
    """A rule: softmax(scale x the members' weighted support + each class's offset)."""

    scale: float
    offsets: Floats

    def __call__(self, probabilities: Floats, weights: Floats) -> Floats:
        supports = support(probabilities)
        scores = np.einsum("l,lrc->rc", self.scale * weights, supports) + self.offsets
        return softmax(scores, axis=1) * supports.any(axis=(0, 2)).reshape(-1, 1)


def fit_log_pool(probabilities: Floats, labels: Ints, row_weights: Floats, balanced: bool) -> tuple[Floats, LogPool]:
    """Each learner's weight, which is never negative, and the rule that goes with the weights once they sum to 1.

    The problem is convex, so it has one answer. `balanced` gives the probabilities for equally common classes.
    """
    supports = support(probabilities)
    learners, _, classes = supports.shape
    # Only the weights' proportions count: together they stand for as many rows as they hold information.
    counts = row_weights / row_weights.max()
    counts = counts * (counts.sum() / (counts**2).sum())
    rows = counts.sum()
    doubt = DOUBT_ROWS / (rows + DOUBT_ROWS)
    targets = counts[:, None] * ((1 - doubt) * np.eye(classes)[labels] + doubt / classes)
    penalties = np.repeat([WEIGHT_PENALTY, OFFSET_PENALTY], [learners, classes])

    def loss(point: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.einsum("l,lrc->rc", point[:learners], supports) + point[learners:], axis=1)
        residuals = counts[:, None] * np.exp(logs) - targets
        slope = np.concatenate([np.einsum("lrc,rc->l", supports, residuals), residuals.sum(axis=0)])
        return (penalties * point**2).sum() / 2 - (targets * logs).sum(), slope + penalties * point

    start = np.repeat([4 / learners, 0.0], [learners, classes])
    bounds = [(0, None)] * learners + [(None, None)] * classes
    point = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-11, "maxcor": 30}).x
    weights, offsets = point[:learners], point[learners:]
    if balanced:
        shares = np.bincount(labels, counts, classes) / rows
        offsets = offsets - np.log(np.where(shares > 0, shares, 1.0))
    return weights, LogPool(float(weights.sum()), offsets)
