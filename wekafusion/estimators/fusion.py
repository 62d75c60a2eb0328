"""The estimators that fuse a pool of learners."""

import os
from abc import abstractmethod
from numbers import Integral, Real
from typing import Any, Self

from wekafusion.engine import Job
from wekafusion.errors import InputError, notify, unknown
from wekafusion.estimators.base import Estimator, notify_resampling
from wekafusion.estimators.fitted import Fitted
from wekafusion.estimators.fused import Fused, fuse
from wekafusion.estimators.inputs import Training
from wekafusion.estimators.predictor import Predictor
from wekafusion.estimators.sequential_predictor import Chained, chain, dividing_folds
from wekafusion.estimators.splits import plan_folds, require_single_tests
from wekafusion.estimators.verdicts import Hand, Names
from wekafusion.folds import OuterFold
from wekafusion.fusion.criteria import ERROR, find_criterion
from wekafusion.learners import LearnerSpecs, resolve
from wekafusion.methods import METHODS, Method, find_methods
from wekafusion.methods.sequential import find_final
from wekafusion.selection import TESTS, check_alpha


class _PoolEstimator(Estimator):
    learners: LearnerSpecs
    alpha: float
    cv: Any
    criterion: str
    include: Names
    exclude: Names

    @abstractmethod
    def _method(self) -> Method: ...

    def _job(self, training: Training) -> Job[Predictor]:
        method, pool = self._method(), resolve(self.learners)
        if not pool:
            raise InputError("The pool has no learners.")
        if not isinstance(self.alpha, Real):
            raise InputError(f"alpha must be a number; got {self.alpha!r}.")
        check_alpha(self.alpha)
        criterion = find_criterion(self.criterion)
        if criterion != ERROR and not method.follows_criterion:
            notify(f"{method.name} neither selects nor weighs its members, so the criterion does not change it.")
        hand = Hand.of(pool, self.include, self.exclude)
        if method.final is not None:
            members = [learner for learner in pool if learner.name not in hand.exclude]
            return (
                yield from chain(members, find_final(method.final, pool), training, dividing_folds(self.cv, training))
            )
        fold = self._folds(method, training)
        notify_resampling([*pool, method.meta] if method.meta else pool, training)
        return (yield from fuse(pool, method, self.alpha, criterion, hand, training.data, fold))

    def _folds(self, method: Method, training: Training) -> OuterFold:
        if not method.needs_evidence:
            if not isinstance(self.cv, Integral):
                notify(f"{method.name} needs no cross-validation, so cv is not used.")
            return OuterFold(training.whole, (), training.whole)
        fold = plan_folds(self.cv, training)
        if method.test is not None and len(fold.inner) < 2:
            raise InputError(f"{method.name} cannot use this cv: its test needs errors from at least two folds.")
        if method.meta is not None:
            require_single_tests(fold, method.name)
        return fold

    def adopt(self, fitted: Fitted) -> Self:
        for name in [name for name in vars(self) if name.endswith("_") and name != "fit_counts_"]:
            delattr(self, name)  # An earlier method may have had other attributes.
        if isinstance(fitted.predictor, Chained):
            self.__dict__.update(fitted.predictor.attributes())
            return super().adopt(fitted)
        assert isinstance(fitted.predictor, Fused)
        verdicts = fitted.predictor.verdicts
        self.learner_names_ = list(verdicts.names)
        self.fold_errors_ = verdicts.fold_errors.copy()
        self.weights_ = verdicts.weights.copy()
        self.selected_ = verdicts.weights > 0
        self.threshold_ = verdicts.threshold
        self.meta_model_ = fitted.predictor.meta
        return super().adopt(fitted)


class FusionClassifier(_PoolEstimator):
    """A pool of learners combined by any of the methods that `compare` knows.

    Parameters
    ----------
    learners : a pool's name, or a list
        Learners' names, WEKA command lines, the wrapper's Classifiers, scikit-learn classifiers, or (name, learner).
    method : str
        Such as "stacking", "vote", "select-best", "weighted-vote-hsu", "greedy" or "auto". A method such as
        "sequential-ldc" gives the attributes of `SequentialCombiningClassifier` in place of those below.
    alpha : float
        The significance level, for a method that selects by a test.
    cv : int, splitter or list of (train, test) rows
        The folds that choose and weigh the members. A number gives WEKA's stratified folds.
    criterion : "error", "balanced_error" or "brier"
        What selection and weights follow, and so what `fold_errors_` holds.
    include, exclude : learners' names
        Put these in the group, or keep them out of it, whatever the test says.
    n_jobs, scheduler, cache, time_limit
        See `Estimator`.

    Attributes
    ----------
    classes_ : array of the labels, sorted
    learner_names_ : list of str
        The pool. The next three follow its order.
    fold_errors_ : array of shape (learners, folds)
        NaN for a learner that failed.
    selected_ : boolean array of shape (learners,)
    weights_ : array of shape (learners,)
        They sum to 1, and are 0 outside the group.
    threshold_ : float
        The mean error that parts the learners the test kept from those it dropped; infinite if there was no cut.
    members_ : dict of Member by name
        The fitted group. Printing one shows its rules or its tree.
    meta_model_ : Member or None
        Stacking's meta learner.
    fit_counts_ : dict
        The fits that the last call of `fit` had to run, read from the cache, and saw fail.
    """

    def __init__(
        self,
        learners: LearnerSpecs = "paper",
        method: str = "stacking",
        *,
        alpha: float = 0.05,
        cv: Any = 10,
        criterion: str = "error",
        include: Names = None,
        exclude: Names = None,
        n_jobs: int | None = None,
        scheduler: Any = None,
        cache: bool | str | os.PathLike[str] | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.learners = learners
        self.method = method
        self.alpha = alpha
        self.cv = cv
        self.criterion = criterion
        self.include = include
        self.exclude = exclude
        self.n_jobs = n_jobs
        self.scheduler = scheduler
        self.cache = cache
        self.time_limit = time_limit

    def _method(self) -> Method:
        return find_methods([str(self.method)])[0]


class SelectiveFusionClassifier(_PoolEstimator):
    """Keep the learners that are not significantly worse than the best, and let them vote, weighted by accuracy.

    This is the method of Tsoumakas, Angelis and Vlahavas (2005). Its other parameters and its attributes are those of
    `FusionClassifier`.

    Parameters
    ----------
    selection : "scott-knott", "tukey", "hsu" or "scott-knott-textbook"
        The test that chooses the group.
    weighted : bool
        False gives every member the same vote.
    """

    def __init__(
        self,
        learners: LearnerSpecs = "paper",
        selection: str = "scott-knott",
        alpha: float = 0.05,
        cv: Any = 10,
        *,
        weighted: bool = True,
        criterion: str = "error",
        include: Names = None,
        exclude: Names = None,
        n_jobs: int | None = None,
        scheduler: Any = None,
        cache: bool | str | os.PathLike[str] | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.learners = learners
        self.selection = selection
        self.alpha = alpha
        self.cv = cv
        self.weighted = weighted
        self.criterion = criterion
        self.include = include
        self.exclude = exclude
        self.n_jobs = n_jobs
        self.scheduler = scheduler
        self.cache = cache
        self.time_limit = time_limit

    def _method(self) -> Method:
        if str(self.selection) not in TESTS:
            raise unknown("selection test", self.selection, TESTS)
        return METHODS[f"{'weighted-vote' if self.weighted else 'vote'}-{self.selection}"]
