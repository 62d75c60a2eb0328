"""One WEKA classifier as an estimator."""

import os
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from wekafusion.arrays import Floats
from wekafusion.data import Schema
from wekafusion.engine import Fit, Job
from wekafusion.errors import InputError
from wekafusion.estimators.archive import Reader, Writer
from wekafusion.estimators.base import Estimator, notify_resampling
from wekafusion.estimators.inputs import Training
from wekafusion.estimators.predictor import Member, Predictor, Summary
from wekafusion.learners import WekaLearner, resolve


@dataclass(frozen=True, eq=False)
class Single(Predictor):
    kind = "single"

    member: Member

    @property
    def members(self) -> tuple[Member, ...]:
        return (self.member,)

    def predict(self, values: Floats) -> Floats:
        return self.member.predict(values)

    def summary(self) -> Summary:
        table = pd.DataFrame({"learner": [self.member.name], "description": [self.member.description]})
        return Summary("One WEKA classifier", {"Command line": self.member.description}, table)

    def store(self, writer: Writer) -> dict[str, Any]:
        return {"member": writer.member(self.member)}

    @classmethod
    def restore(cls, plain: Any, reader: Reader, schema: Schema) -> Self:
        return cls(reader.member(plain["member"], schema))


class WekaClassifier(Estimator):
    """A WEKA classifier for scikit-learn. In a pool it stands for its command line.

    Parameters
    ----------
    classifier : str or the wrapper's Classifier
        A WEKA command line, such as "weka.classifiers.trees.J48 -C 0.1", or the name of a learner of the paper's pool.
    n_jobs, scheduler, cache, time_limit
        See `Estimator`.

    Attributes
    ----------
    classes_ : array of the labels, sorted
    model_ : Member
        Printing it shows WEKA's description of the fitted model.
    """

    def __init__(
        self,
        classifier: Any = "weka.classifiers.trees.J48",
        *,
        n_jobs: int | None = None,
        scheduler: Any = None,
        cache: bool | str | os.PathLike[str] | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.classifier = classifier
        self.n_jobs = n_jobs
        self.scheduler = scheduler
        self.cache = cache
        self.time_limit = time_limit

    @property
    def model_(self) -> Member:
        return self.fitted_.predictor.members[0]

    def as_learner(self) -> WekaLearner:
        match resolve(self.classifier):
            case (WekaLearner() as learner,):
                return learner
        raise InputError(f"{self.classifier!r} is not one WEKA classifier. For a pool, use FusionClassifier.")

    def _job(self, training: Training) -> Job[Predictor]:
        learner = self.as_learner()
        notify_resampling([learner], training)
        (outcome,) = yield [Fit(learner, training.data, training.whole, keep=True)]
        return Single(Member.of(learner, outcome))
