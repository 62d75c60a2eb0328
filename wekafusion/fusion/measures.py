"""How good predictions are. Every measure uses the row weights, and an unclassified row counts as wrong."""

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.fusion.votes import answered, decide

MEASURES = ("error", "balanced_accuracy", "auc", "log_loss", "brier", "kappa")
LEAST_PROBABILITY = 1e-15  # Keeps the log loss finite.


def error_rates(probabilities: Floats, labels: Ints, weights: Floats) -> Floats:
    """The error of each predictor in probabilities[predictor, row, class]."""
    return np.where(decide(probabilities) != labels, weights, 0.0).sum(axis=-1) / weights.sum()


def brier_scores(probabilities: Floats, labels: Ints, weights: Floats) -> Floats:
    """The squared error of each predictor's probabilities, summed over the classes."""
    actual = labels[:, None] == np.arange(probabilities.shape[2])
    return (((answered(probabilities) - actual) ** 2).sum(axis=2) * (weights / weights.sum())).sum(axis=1)


def score(probabilities: Floats, labels: Ints, weights: Floats) -> dict[str, Floats]:
    """All MEASURES for each predictor. AUC is NaN where the rows hold one class, and kappa where it is 0/0."""
    probabilities = answered(probabilities)
    classes = np.arange(probabilities.shape[2])
    shares = weights / weights.sum()
    actual = labels[:, None] == classes
    predicted = decide(probabilities)[:, :, None] == classes
    prior = np.einsum("rc,r->c", actual, shares)
    hits = np.einsum("prc,r->pc", predicted & actual, shares)
    chance = np.einsum("prc,r,c->p", predicted, shares, prior)
    present = prior > 0
    of_truth = np.clip(probabilities[:, np.arange(len(labels)), labels], LEAST_PROBABILITY, 1)
    return {
        "error": error_rates(probabilities, labels, weights),
        "balanced_accuracy": (hits[:, present] / prior[present]).mean(axis=1),
        "auc": _auc(probabilities, actual, shares, prior),
        "log_loss": 0.0 - (np.log(of_truth) * shares).sum(axis=1),
        "brier": brier_scores(probabilities, labels, weights),
        "kappa": (hits.sum(axis=1) - chance) / np.where(chance < 1 - 1e-12, 1 - chance, np.nan),
    }


def _auc(probabilities: Floats, actual: np.ndarray, shares: Floats, prior: Floats) -> Floats:
    """Each class against the rest, averaged by prevalence: WEKA's weighted AUC."""
    present = np.flatnonzero(prior > 0)
    if len(present) < 2:
        return np.full(len(probabilities), np.nan)
    scores = probabilities.transpose(0, 2, 1)[:, present]
    order = np.argsort(scores, axis=2, kind="stable")
    steps = np.diff(np.take_along_axis(scores, order, axis=2), axis=2, prepend=-np.inf, append=np.inf) > 0
    positive = actual[order, present[:, None]] * shares[order]
    negative = shares[order] - positive
    running = np.cumsum(negative, axis=2)
    # The weight of negative rows that score below each row, and of those that score below or the same.
    below = np.maximum.accumulate(np.where(steps[..., :-1], running - negative, 0.0), axis=2)
    up_to = np.minimum.accumulate(np.where(steps[..., 1:], running, np.inf)[..., ::-1], axis=2)[..., ::-1]
    return np.minimum(((positive * (below + up_to) / 2).sum(axis=2) / running[..., -1]).sum(axis=1), 1.0)
