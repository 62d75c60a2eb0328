"""Averaging probabilities, with the arithmetic of WEKA's Vote."""

import numpy as np

from wekafusion.arrays import Floats, Ints

UNCLASSIFIED = -1


def answered(probabilities: Floats) -> Floats:
    """Probabilities with each row that holds a NaN or an infinity set to zero: the learner abstains there."""
    finite = np.isfinite(probabilities)
    return probabilities if finite.all() else np.where(finite.all(axis=-1, keepdims=True), probabilities, 0.0)


def normalise(scores: Floats) -> Floats:
    """Each row divided by its sum, taken from left to right as WEKA does. A row of zeros stays so."""
    totals = np.cumsum(scores, axis=-1)[..., -1:]
    return scores / np.where(totals > 0, totals, 1.0)


def average(probabilities: Floats, weights: Floats) -> Floats:
    """The weighted mean over learners. With equal weights it equals WEKA's Vote to the last bit."""
    total = np.zeros(probabilities.shape[1:])
    for member, weight in zip(answered(probabilities), weights / weights.max(), strict=True):
        total += weight * member
    return normalise(normalise(total))


def decide(probabilities: Floats) -> Ints:
    """Each row's class: the first with the largest probability, or UNCLASSIFIED where none is above zero."""
    probabilities = answered(probabilities)
    return np.where(probabilities.any(axis=-1), probabilities.argmax(axis=-1), UNCLASSIFIED)
