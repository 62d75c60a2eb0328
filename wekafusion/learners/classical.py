"""The five learners of Górecki (2013): scikit-learn's, made safe for collinear or constant columns and tiny classes."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from wekafusion.arrays import Floats, Ints
from wekafusion.data import Dataset
from wekafusion.learners.scikit import SEED, ScikitLearner

RIDGE = 1e-4  # Added to every variance within a class, as a share of the column's variance over all rows.
MOST_COPIES = 10  # Larger whole weights are not taken as counts of rows.


class RidgeCovariance(BaseEstimator):
    """The maximum-likelihood covariance plus `ridge` times the identity.

    scikit-learn's own shrinkage is relative to the class's variance, so it cannot help a class of equal rows.
    """

    def __init__(self, ridge: float = RIDGE) -> None:
        self.ridge = ridge

    def fit(self, X: Floats) -> Self:
        centred = X - X.mean(axis=0)
        self.covariance_ = centred.T @ centred / len(X) + self.ridge * np.eye(X.shape[1])
        return self


class Wrapper(ClassifierMixin, BaseEstimator):
    """A classifier that leaves the work to `model_`."""

    model_: Any

    @property
    def classes_(self) -> Ints:
        return self.model_.classes_

    def predict_proba(self, X: Floats) -> Floats:
        return self.model_.predict_proba(self._prepared(X))

    def predict(self, X: Floats) -> Ints:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _prepared(self, X: Floats) -> Floats:
        return X


class _Normal(Wrapper):
    """Normal densities on the columns that vary. These are standardised, so that the ridge is slight for each."""

    def __init__(self, ridge: float = RIDGE) -> None:
        self.ridge = ridge

    def _fit(self, model: Any, X: Floats, y: Ints, **options: Any) -> Self:
        X, y = np.asarray(X), np.asarray(y)
        spread = X.std(axis=0)
        self.varying_ = (np.ptp(X, axis=0) > 0) & (spread > 0)
        self.mean_, self.scale_ = X.mean(axis=0)[self.varying_], spread[self.varying_]
        self.model_ = (model if self.varying_.any() else DummyClassifier()).fit(self._prepared(X), y, **options)
        return self

    def _fit_discriminant(self, model: Any, X: Floats, y: Ints) -> Self:
        # scikit-learn refuses a class of one row. Taking every row twice changes no mean, covariance or prior.
        if np.unique(y, return_counts=True)[1].min() == 1:
            X, y = np.repeat(X, 2, axis=0), np.repeat(y, 2)
        return self._fit(model, X, y)

    def _prepared(self, X: Floats) -> Floats:
        return (np.asarray(X)[:, self.varying_] - self.mean_) / self.scale_


class LinearDiscriminant(_Normal):
    """Normal classes with one covariance matrix."""

    def fit(self, X: Floats, y: Ints) -> Self:
        model = LinearDiscriminantAnalysis(solver="lsqr", covariance_estimator=RidgeCovariance(self.ridge))
        return self._fit_discriminant(model, X, y)


class QuadraticDiscriminant(_Normal):
    """Normal classes, each with its own covariance matrix."""

    def fit(self, X: Floats, y: Ints) -> Self:
        model = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=RidgeCovariance(self.ridge), tol=0.0)
        return self._fit_discriminant(model, X, y)


class NormalNaiveBayes(_Normal):
    """Normal classes with independent columns."""

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        return self._fit(GaussianNB(var_smoothing=self.ridge), X, y, sample_weight=sample_weight)

    def predict_proba(self, X: Floats) -> Floats:
        # Very far from the training rows, rounding swallows GaussianNB's normaliser and tied classes each get 1.
        probabilities = super().predict_proba(X)
        totals = probabilities.sum(axis=1, keepdims=True)
        return np.where(np.abs(totals - 1) > 1e-9, probabilities / totals, probabilities)


class NearestNeighbours(Wrapper):
    """Class shares among the nearest rows, by Euclidean distance on the columns as they are."""

    def __init__(self, neighbours: int = 3) -> None:
        self.neighbours = neighbours

    def fit(self, X: Floats, y: Ints) -> Self:
        # A k-d tree's distances are exact. Brute force rounds them in a way that depends on the other rows asked about.
        self.model_ = KNeighborsClassifier(min(self.neighbours, len(X)), algorithm="kd_tree").fit(X, y)
        return self


class _Counting(ScikitLearner):
    """Takes small whole weights as counts of rows, which is exact even where the estimator has no row weights."""

    @cached_property
    def identity(self) -> str:
        return f"counting {super().identity}"

    def honours(self, weights: Floats) -> bool:
        return _are_counts(weights) or super().honours(weights)

    def resample(self, data: Dataset, rows: Ints) -> Ints | None:
        if _are_counts(data.weights[rows]):
            return np.repeat(rows, data.weights[rows].astype(np.int64))
        return super().resample(data, rows)


def _are_counts(weights: Floats) -> bool:
    return bool((weights == weights.round()).all() and weights.max() <= MOST_COPIES)


POOL = (
    _Counting("LDC", LinearDiscriminant()),
    _Counting("QDC", QuadraticDiscriminant()),
    _Counting("NB", NormalNaiveBayes()),
    _Counting("3NN", NearestNeighbours()),
    _Counting("TREE", DecisionTreeClassifier(min_samples_split=10, random_state=SEED)),
)
