"""Forward selection with replacement (Caruana, Niculescu-Mizil, Crew and Ksikes, 2004)."""

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.fusion.votes import answered, decide
from wekafusion.selection.procedures import TIE

STEPS = 50


def greedy_counts(probabilities: Floats, labels: Ints, row_weights: Floats, by_error: bool = True) -> Floats:
    """How often each learner is picked, when each step adds the one that gives the average the lowest error.

    Ties go to the lower Brier score, then to the earlier learner. Without `by_error`, the Brier score leads.
    """
    probabilities = answered(probabilities)
    shares = row_weights / row_weights.sum()
    residuals = probabilities - np.eye(probabilities.shape[2])[labels]
    # With these products, the Brier score of any average needs no further pass over the rows.
    products = np.einsum("arc,brc->ab", residuals * shares[:, None], residuals)
    # A row that every learner gets right is right in every average.
    hard = (decide(probabilities) != labels).any(axis=0) & by_error
    candidates, labels, shares = probabilities[:, hard], labels[hard], shares[hard]

    counts = np.zeros(len(probabilities))
    total = np.zeros(candidates.shape[1:])
    brier_rise = products.diagonal().copy()
    for _ in range(STEPS):
        errors = np.einsum("lr,r->l", (total + candidates).argmax(axis=2) != labels, shares)
        briers = np.where(errors <= errors.min() + TIE, brier_rise, np.inf)
        best = int(np.argmax(briers <= briers.min() + TIE))
        counts[best] += 1
        total += candidates[best]
        brier_rise += 2 * products[best]
    return counts
