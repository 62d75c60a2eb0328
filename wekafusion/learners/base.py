"""What the engine needs of a learner, whatever its back end."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.data import Dataset
from wekafusion.folds import Split

RESAMPLE_SEED = 1


class Model(ABC):
    """A fitted learner."""

    @abstractmethod
    def predict(self, values: Floats) -> Floats:
        """probabilities[row, class] for rows laid out like the training data. The class column is not read."""


@dataclass(frozen=True)
class Learner(ABC):
    """A recipe for a model. It holds no Java object, so it can be pickled."""

    name: str

    holds_gil: ClassVar[bool] = False

    @property
    @abstractmethod
    def description(self) -> str:
        """The learner with its options, for people."""

    @property
    @abstractmethod
    def identity(self) -> str:
        """Text that differs whenever the options or the learner's own code do. It keys the cache."""

    @property
    @abstractmethod
    def takes_weights(self) -> bool: ...

    @abstractmethod
    def fit(self, data: Dataset, split: Split) -> Model:
        """Train on the split's training rows. Raises FitError."""

    def fit_predict(self, data: Dataset, split: Split) -> Floats:
        """Train, then predict the split's test rows without their labels."""
        return self.fit(data, split).predict(data.values[split.test])

    def interrupter(self) -> Callable[[], None]:
        """A function with which another thread can stop the fit that this thread is about to run, if that can be."""
        return lambda: None

    def honours(self, weights: Floats) -> bool:
        """Whether it can train with these row weights as they are, with no random draw."""
        return _uniform(weights) or self.takes_weights

    def resample(self, data: Dataset, rows: Ints) -> Ints | None:
        """A seeded draw from `rows` in proportion to their weights, or None if the learner needs no such thing."""
        weights = data.weights[rows]
        if self.honours(weights):
            return None
        # RandomState's stream is frozen, so a newer numpy draws the same rows.
        return np.random.RandomState(RESAMPLE_SEED).choice(rows, size=len(rows), p=weights / weights.sum())


def resampling_notices(learners: Iterable[Learner], data: Dataset) -> list[str]:
    """What to tell the user about learners that cannot take this data's row weights."""
    names = [learner.name for learner in learners if not learner.honours(data.weights)]
    notice = f"{', '.join(names)} cannot take row weights, and will train on a seeded weighted resample instead."
    return [notice] if names else []


def _uniform(weights: Floats) -> bool:
    return bool((weights == weights[:1]).all())
