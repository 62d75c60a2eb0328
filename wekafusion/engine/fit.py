"""The unit of work, and what comes of it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from wekafusion.arrays import Floats
from wekafusion.data import Dataset
from wekafusion.folds import Split
from wekafusion.learners import Learner, Model

# Raise this when a change on our side, such as the encoding or the resampling, alters what a fit gives.
PROTOCOL = 1


@dataclass(frozen=True, eq=False)
class Fit:
    """Train `learner` on the split's training rows, then predict its test rows or, with `keep`, return the model."""

    learner: Learner
    data: Dataset
    split: Split
    keep: bool = False

    @cached_property
    def key(self) -> str:
        """A hash of everything that decides the outcome."""
        parts = f"{PROTOCOL} {self.keep} {self.data.digest} {self.split.digest} {self.learner.identity}"
        return hashlib.sha256(parts.encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class Outcome:
    """Probabilities, a model or the reason for a failure, with the CPU seconds spent.

    A `transient` failure (time, memory, a lost worker) may not recur, and is not cached.
    """

    seconds: float
    probabilities: Floats | None = None
    model: Model | None = None
    failure: str | None = None
    transient: bool = False

    @property
    def predictions(self) -> Floats:
        """The probabilities of a fit that is known to have succeeded."""
        assert self.probabilities is not None, self.failure
        return self.probabilities
