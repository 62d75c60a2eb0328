"""The `modern` pool: quick learners that go wrong in different ways. docs/auto.md says how they were chosen."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from wekafusion.arrays import Floats
from wekafusion.learners.classical import LinearDiscriminant, QuadraticDiscriminant
from wekafusion.learners.kernels import KernelRidge, SupportVectors
from wekafusion.learners.scikit import SEED, ScikitLearner

FARTHEST = 3.0  # In standard deviations.
LEAST_SPREAD = 1e-6  # As a share of the first component's. Through a covariance matrix, rounding reaches about 1e-8.


class Standardise(TransformerMixin, BaseEstimator):
    """Centre the columns, and scale those that are not indicators. Outliers are drawn in smoothly.

    Scaling an indicator would make a rare category count for more than a common one.
    """

    def fit(self, X: Floats, y: object = None) -> Self:
        unscaled = ((X == 0) | (X == 1)).all(axis=0) | (np.ptp(X, axis=0) == 0)
        self.mean_, self.scale_ = X.mean(axis=0), np.where(unscaled, 1.0, X.std(axis=0))
        return self

    def transform(self, X: Floats) -> Floats:
        scores = (X - self.mean_) / self.scale_
        return scores / np.hypot(1, scores / FARTHEST)


class Narrow(TransformerMixin, BaseEstimator):
    """Data wider than `columns` becomes its leading principal components, so that a covariance matrix stays small."""

    def __init__(self, columns: int = 300) -> None:
        self.columns = columns

    def fit(self, X: Floats, y: object = None) -> Self:
        def fitted(components: int) -> Pipeline:
            return make_pipeline(Standardise(), PCA(components, random_state=SEED)).fit(X)

        self.model_ = None
        if X.shape[1] > self.columns and np.ptp(X, axis=0).any():
            widest = fitted(min(self.columns, len(X) // 2))
            # Components past the data's rank hold only rounding errors, which a later scaling would blow up.
            spreads = widest[-1].singular_values_
            rank = int((spreads > LEAST_SPREAD * spreads[0]).sum())
            self.model_ = widest if rank == len(spreads) else fitted(rank)
        return self

    def transform(self, X: Floats) -> Floats:
        return X if self.model_ is None else self.model_.transform(X)


def _learner(name: str, *steps: Any) -> ScikitLearner:
    return ScikitLearner(name, make_pipeline(*steps) if len(steps) > 1 else steps[0])


POOL = (
    _learner("ExtraTrees", ExtraTreesClassifier(random_state=SEED)),
    _learner(
        "Boosting",
        HistGradientBoostingClassifier(
            max_iter=50,
            learning_rate=0.2,
            max_leaf_nodes=8,
            min_samples_leaf=5,
            l2_regularization=1.0,
            max_features=0.5,
            max_bins=64,
            early_stopping=False,
            random_state=SEED,
        ),
    ),
    _learner("SVM", Standardise(), SupportVectors()),
    _learner("GaussianRidge", Standardise(), KernelRidge()),
    _learner("LaplaceRidge", Standardise(), KernelRidge("cityblock", sharpness=2.0)),
    _learner("LogReg", Standardise(), LogisticRegression(max_iter=300)),
    _learner("LinearDA", Narrow(), LinearDiscriminant(ridge=0.01)),
    _learner("QuadraticDA", Narrow(), QuadraticDiscriminant(ridge=0.05)),
    _learner("Neighbours", Standardise(), KNeighborsClassifier(3, weights="distance", p=1)),
)
