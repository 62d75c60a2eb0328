"""Sequential combining as an estimator."""

import os
from numbers import Integral
from typing import Any, Self

from wekafusion.engine import Job
from wekafusion.errors import InputError, notify, unknown
from wekafusion.estimators.base import Estimator
from wekafusion.estimators.fitted import Fitted
from wekafusion.estimators.inputs import Training
from wekafusion.estimators.predictor import Predictor
from wekafusion.estimators.sequential_predictor import Chained, chain, dividing_folds
from wekafusion.learners import LearnerSpecs, resolve
from wekafusion.methods.sequential import FOLDS, find_final
from wekafusion.methods.sequential_chain import MAX_STEPS

POSTERIORS = ("out-of-fold", "resubstitution")


class SequentialCombiningClassifier(Estimator):
    """Give one learner the pool's combined posteriors as further columns, and renew them while its error falls.

    This is the method of Górecki (2013). By default it departs from the paper, whose resubstitution puts each training
    row's own label into its new columns: the posteriors are out-of-fold, and the error is cross-validated.

    Parameters
    ----------
    final : a learner
        It makes the prediction. The name of a member of the pool, or any other learner.
    learners : a pool's name, or a list
        They give the posteriors. The default is the paper's LDC, QDC, NB, 3NN and TREE.
    posteriors : "out-of-fold" or "resubstitution"
        The second is the paper's method: it also stops on the resubstitution error, and does not use `cv`.
    cv : int, splitter or list of (train, test) rows
        Folds that test each row once. A step costs about the square of their number in fits of each learner.
    max_steps : int
    n_jobs, scheduler, cache, time_limit
        See `Estimator`.

    Attributes
    ----------
    classes_ : array of the labels, sorted
    n_steps_ : int
        The steps tried, counted as in the paper: the last one, which brought no gain, is among them.
    best_step_ : int
        The step that the model uses. At step 0 it is the final learner alone.
    errors_ : array of shape (n_steps_ + 1,)
        The final learner's error at each step from 0. The least of them was chosen, so it is a little optimistic.
    members_ : dict of Member by name
        The pool at each step before `best_step_`, then the final learner.
    fit_counts_ : dict
        The fits that the last call of `fit` had to run, read from the cache, and saw fail.
    """

    def __init__(
        self,
        final: LearnerSpecs = "LDC",
        learners: LearnerSpecs = "sequential",
        *,
        posteriors: str = "out-of-fold",
        cv: Any = FOLDS,
        max_steps: int = MAX_STEPS,
        n_jobs: int | None = None,
        scheduler: Any = None,
        cache: bool | str | os.PathLike[str] | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.final = final
        self.learners = learners
        self.posteriors = posteriors
        self.cv = cv
        self.max_steps = max_steps
        self.n_jobs = n_jobs
        self.scheduler = scheduler
        self.cache = cache
        self.time_limit = time_limit

    def _job(self, training: Training) -> Job[Predictor]:
        if str(self.posteriors) not in POSTERIORS:
            raise unknown("kind of posteriors", self.posteriors, POSTERIORS)
        if not isinstance(self.max_steps, Integral) or int(self.max_steps) < 1:
            raise InputError(f"max_steps must be a whole number, 1 or more; got {self.max_steps!r}.")
        pool = resolve(self.learners)
        if not pool:
            raise InputError("The pool has no learners.")
        final = find_final(self.final, pool)
        folds = dividing_folds(self.cv, training) if self.posteriors == "out-of-fold" else None
        if folds is None and not isinstance(self.cv, Integral):
            notify("Resubstitution needs no cross-validation, so cv is not used.")
        return (yield from chain(pool, final, training, folds, int(self.max_steps)))

    def adopt(self, fitted: Fitted) -> Self:
        assert isinstance(fitted.predictor, Chained)
        self.__dict__.update(fitted.predictor.attributes())
        return super().adopt(fitted)
