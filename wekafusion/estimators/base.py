"""What all our estimators share: input, the engine, prediction, copying and saving."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, estimator_html_repr
from sklearn.utils.validation import check_is_fitted

from wekafusion.arrays import Floats
from wekafusion.data import encode
from wekafusion.engine import Engine, Fit, Job
from wekafusion.engine.costs import kind_of
from wekafusion.errors import InputError, notify
from wekafusion.estimators import model_file
from wekafusion.estimators.fitted import Fitted
from wekafusion.estimators.inputs import Training, read_training
from wekafusion.estimators.predictor import Member, Predictor, Summary
from wekafusion.estimators.reuse import Memory
from wekafusion.learners import Learner, resampling_notices
lazy from wekafusion import report


class Estimator(ClassifierMixin, BaseEstimator, ABC):
    """A subclass gives `_job`, and takes these four parameters besides its own.

    n_jobs : int, optional
        The cores to fit on. The default is all of them.
    scheduler : str or distributed.Client, optional
        A Dask cluster to fit on instead.
    cache : path or True, optional
        A folder that keeps the cross-validation's fits for later runs. True is the one that the commands use.
    time_limit : float, optional
        The seconds after which one fit is stopped, and fails.
    """

    n_jobs: int | None
    scheduler: Any
    cache: bool | str | os.PathLike[str] | None
    time_limit: float | None

    @abstractmethod
    def _job(self, training: Training) -> Job[Predictor]:
        """Check the parameters, and ask for the fits that make the predictor."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from X and y. Fitting again on the same data repeats none of the fits already made.

        Parameters
        ----------
        X : DataFrame, array, Dataset, path or the wrapper's Instances
            Columns may be numeric, categorical, text, boolean or dates, with missing values.
        y : labels of any type, shape (rows,)
            Leave it out if X is a Dataset, a path or Instances, which bring their own class.
        sample_weight : shape (rows,), optional
            A learner that cannot take weights trains on a seeded weighted resample.
        groups : shape (rows,), optional
            Passed to `cv`. Rows of one group stay in one fold.
        """
        training = read_training(X, y, sample_weight, groups)
        with Engine(jobs=self.n_jobs, scheduler=self.scheduler, cache=self.cache, time_limit=self.time_limit) as engine:
            return self.fit_on(engine, training)

    def fit_on(self, engine: Engine, training: Training) -> Self:
        """`fit`, on an engine of the caller's."""
        for name, value in self.get_params(deep=False).items():
            if isinstance(value, model_file.NotSaved):
                raise InputError(f"The model file did not keep {name}={value.text}. Set it before fitting again.")

        def announce(fit: Fit) -> None:
            engine.costs.plan(kind_of(fit), 1, fit.data.values.size)

        memory = self.__dict__.setdefault("_memory", Memory())
        memory.begin(training.data)
        predictor = engine.one(memory.around(self._job(training), announce))
        self.fit_counts_ = dict(engine.counts)
        return self.adopt(Fitted.of(predictor, training))

    def adopt(self, fitted: Fitted) -> Self:
        """Take the result of a fit, or of reading a model file. A subclass adds its own learned attributes."""
        self.fitted_ = fitted
        self.classes_ = fitted.labels.values
        self.n_features_in_ = len(fitted.inputs.names)
        self.members_: dict[str, Member] = {member.name: member for member in fitted.predictor.members}
        self.__dict__.pop("feature_names_in_", None)
        if fitted.inputs.named:
            self.feature_names_in_ = np.array(fitted.inputs.names, dtype=object)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """probabilities[row, class], with the classes in the order of `classes_`."""
        return self._probabilities(X)[:, self.fitted_.labels.places]

    def predict(self, X: Any) -> np.ndarray:
        """Each row's most probable label, as it was given to `fit`."""
        probabilities = self._probabilities(X)
        return self.fitted_.decide(probabilities)

    def summary(self) -> Summary:
        """The model's `title`, `facts` and `table`, for printing or rendering."""
        check_is_fitted(self)
        return self.fitted_.summary()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file for `load_model` and `wekafusion predict`. An earlier one is replaced whole or not at all."""
        check_is_fitted(self)
        model_file.write(Path(path), type(self).__name__, self.get_params(deep=False), self.fitted_)

    def _probabilities(self, X: Any) -> Floats:
        check_is_fitted(self)
        table = self.fitted_.inputs.table(X, type(self).__name__)
        return self.fitted_.probabilities(encode(table, self.fitted_.schema).values)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "fitted_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def __sklearn_clone__(self) -> Self:
        """A Dask client cannot be copied, so clones share it."""
        bare = object.__new__(type(self))
        bare.__dict__.update(self.__dict__, scheduler=None)
        copy = super(Estimator, bare).__sklearn_clone__()
        copy.scheduler = self.scheduler
        return copy

    def __getstate__(self) -> dict[str, Any]:
        """A Dask client cannot be pickled either, so its scheduler's address stands in for it."""
        state = dict(super().__getstate__())
        if hasattr(self.scheduler, "scheduler_info"):
            state["scheduler"] = getattr(self.scheduler.scheduler, "address", None)
        return state

    def _repr_html_(self) -> str:
        if not self.__sklearn_is_fitted__():
            return str(estimator_html_repr(self))
        return report.model_html(self)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}


def notify_resampling(learners: Iterable[Learner], training: Training) -> None:
    """Say which learners cannot take the row weights."""
    for notice in resampling_notices(learners, training.data):
        notify(notice)
