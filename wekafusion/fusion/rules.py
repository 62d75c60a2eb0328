"""The six fixed combining rules, and their mean (Kittler, Hatef, Duin and Matas, 1998; Górecki, 2013).

Each takes probabilities[learner, row, class] and gives probabilities[row, class]. A learner that abstains on a row has
no say there, as in WEKA's Vote, and a row on which all abstain stays zero. Where a rule leaves no class above zero,
because the members veto them all, the row gets the mean rule's answer.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.fusion.votes import answered, average, normalise


class _Ballots:
    """The members' answers, in the forms that several rules need."""

    def __init__(self, probabilities: Floats) -> None:
        self.probabilities = answered(probabilities)
        self.voting = self.probabilities.any(axis=2, keepdims=True)
        self.voters = self.voting.sum(axis=0)

    @cached_property
    def mean(self) -> Floats:
        return average(self.probabilities, np.ones(len(self.probabilities)))

    @cached_property
    def _ascending(self) -> Floats:
        return np.sort(np.where(self.voting, self.probabilities, np.inf), axis=0)

    def ranked(self, first: np.ndarray | int, last: np.ndarray | int) -> Floats:
        """For each class, the sum of the voters' probabilities from one rank to another, rank 0 being the lowest."""
        ranks = np.arange(len(self.probabilities))[:, None, None]
        wanted = (first <= ranks) & (ranks <= last) & (ranks < self.voters)
        return np.where(wanted, self._ascending, 0.0).sum(axis=0)

    def trimmed(self, each_end: np.ndarray) -> Floats:
        return self.ranked(each_end, self.voters - 1 - each_end)

    def product(self) -> Floats:
        """Taken in logarithms and scaled so that the best class has 1, so it cannot underflow."""
        with np.errstate(divide="ignore"):
            logs = np.log(np.where(self.voting, self.probabilities, 1.0)).sum(axis=0)
        best = logs.max(axis=1, keepdims=True)
        return np.where(self.voters > 0, np.exp(logs - np.where(np.isfinite(best), best, 0.0)), 0.0)

    def settle(self, scores: Floats) -> Floats:
        return np.where(scores.any(axis=1, keepdims=True), normalise(scores), self.mean)


_SIX: dict[str, Callable[[_Ballots], Floats]] = {
    "mean": lambda ballots: ballots.mean,
    "minimum": lambda ballots: ballots.settle(ballots.ranked(0, 0)),
    "maximum": lambda ballots: ballots.settle(ballots.ranked(ballots.voters - 1, ballots.voters - 1)),
    "median": lambda ballots: ballots.settle(ballots.trimmed((ballots.voters - 1) // 2)),
    # One member goes from each end, if that leaves any.
    "trimmed-mean": lambda ballots: ballots.settle(ballots.trimmed(np.where(ballots.voters > 2, 1, 0))),
    "product": lambda ballots: ballots.settle(ballots.product()),
}
MEAN_OF_RULES = "mean-of-rules"
RULES = (*_SIX, MEAN_OF_RULES)


def apply_rule(name: str, probabilities: Floats) -> Floats:
    """The answer of one of RULES. The mean of the rules is taken after each has been normalised."""
    ballots = _Ballots(probabilities)
    if name == MEAN_OF_RULES:
        return np.mean([rule(ballots) for rule in _SIX.values()], axis=0)
    return _SIX[name](ballots)
