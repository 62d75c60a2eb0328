"""Two kernel machines with calibrated probabilities, which train on a sample where the data is large."""

from typing import Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import pairwise_distances
from sklearn.svm import SVC
from sklearn.utils import gen_batches

from wekafusion.arrays import Floats, Ints
from wekafusion.learners.classical import Wrapper
from wekafusion.learners.scikit import SEED

PENALTIES = 10 ** np.arange(-4, 1.1, 0.5)
CALIBRATION_FOLDS = 3


class KernelRidge(ClassifierMixin, BaseEstimator):
    """Ridge regression on class indicators, with the kernel exp(-`sharpness` x distance / mean distance).

    The penalty, and the scale of the softmax that gives probabilities, are those with the least leave-one-out log loss.
    With more rows than `centres`, the kernels sit on a sample of them (Nyström's method). scikit-learn's Nystroem and
    RidgeCV would do the same in four to seven times as long.
    """

    def __init__(
        self, metric: str = "sqeuclidean", sharpness: float = 1.0, centres: int = 1000, rows: int = 20_000
    ) -> None:
        self.metric = metric
        self.sharpness = sharpness
        self.centres = centres
        self.rows = rows

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        rows = _sample(y, self.rows)
        X, weights = X[rows], _mean_one(sample_weight, rows)
        self.classes_, y = np.unique(y[rows], return_inverse=True)
        chosen = np.sort(_shuffled(len(y))[: self.centres])
        self.centres_ = X[chosen]
        distances = pairwise_distances(X, self.centres_, self.metric)
        self.gamma_ = self.sharpness / (distances.mean() or 1.0)
        kernel = np.exp(np.multiply(distances, -self.gamma_, out=distances), out=distances)
        root = cholesky(kernel[chosen] + 1e-8 * np.eye(len(chosen)), lower=True)
        features = solve_triangular(root, kernel.T, lower=True, overwrite_b=True).T

        indicators = np.eye(len(self.classes_))[y]
        self.prior_ = np.average(indicators, axis=0, weights=weights)
        roots = np.sqrt(weights)[:, None]
        features *= roots
        targets = (indicators - self.prior_) * roots
        # In the basis of the eigenvectors, every penalty's fit and leverages come without a further decomposition.
        values, vectors = np.linalg.eigh(features.T @ features)
        features = features @ vectors
        shrinkage = 1 / (np.maximum(values, 0) + PENALTIES[:, None])
        solutions = shrinkage[:, :, None] * (features.T @ targets)
        leverages = shrinkage @ (features**2).T

        def calibrated(place: int) -> tuple[float, float, int]:
            left_out = (targets - features @ solutions[place]) / (roots * (1 - leverages[place, :, None]))
            return *_softmax_scale(indicators - left_out, y, weights), place

        _, self.scale_, best = min(map(calibrated, range(len(PENALTIES))))
        self.penalty_ = PENALTIES[best]
        self.coef_ = solve_triangular(root.T, vectors @ solutions[best])
        return self

    def scores(self, X: Floats) -> Floats:
        distances = (pairwise_distances(X[rows], self.centres_, self.metric) for rows in gen_batches(len(X), 4096))
        return np.concatenate([np.exp(-self.gamma_ * each) @ self.coef_ for each in distances]) + self.prior_

    def predict_proba(self, X: Floats) -> Floats:
        return softmax(self.scale_ * self.scores(X), axis=1)

    def predict(self, X: Floats) -> Ints:
        return self.classes_[self.scores(X).argmax(axis=1)]


def _softmax_scale(scores: Floats, labels: Ints, weights: Floats) -> tuple[float, float]:
    """The least log loss of softmax(scale x scores), and that scale. A slight charge keeps it finite without errors."""

    def loss(logarithm: float) -> float:
        scale = np.exp(logarithm)
        return 0.1 * scale - weights @ log_softmax(scale * scores, axis=1)[np.arange(len(labels)), labels]

    found = minimize_scalar(loss, bounds=(0, 4), method="bounded", options={"xatol": 0.05})
    return float(found.fun), float(np.exp(found.x))


class LeastMargin(SVC):
    """Scores a class by its margin against its closest rival. SVC's own scores mostly count the pairs won."""

    def decision_function(self, X: Floats) -> Floats:
        pairs, classes = super().decision_function(X), len(self.classes_)
        if classes == 2:
            return pairs
        first, second = np.triu_indices(classes, 1)
        margins = np.hstack([pairs, -pairs])
        owners = np.concatenate([first, second])
        return np.column_stack([margins[:, owners == label].min(axis=1) for label in range(classes)])


class SupportVectors(Wrapper):
    """A support vector machine with a Gaussian kernel, calibrated by a temperature."""

    def __init__(self, cost: float = 30.0, rows: int = 5000) -> None:
        self.cost = cost
        self.rows = rows

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        rows = _sample(y, self.rows)
        # Every fold of the calibration must see every class, so the rows of a tiny class are repeated.
        rows = np.repeat(rows, np.where(np.bincount(y[rows])[y[rows]] < CALIBRATION_FOLDS, CALIBRATION_FOLDS, 1))
        machine = LeastMargin(C=self.cost, gamma=1 / (X[rows].var(axis=0).sum() or 1.0), decision_function_shape="ovo")
        calibrated = CalibratedClassifierCV(machine, method="temperature", cv=CALIBRATION_FOLDS, ensemble=False)
        self.model_ = calibrated.fit(X[rows], y[rows], sample_weight=_mean_one(sample_weight, rows))
        return self


def _shuffled(rows: int) -> Ints:
    return np.random.RandomState(SEED).permutation(rows)


def _sample(labels: Ints, most: int) -> Ints:
    """Up to `most` of the rows, in their order, and one more for each class that those lack."""
    order = _shuffled(len(labels))
    return np.union1d(order[:most], order[np.unique(labels[order], return_index=True)[1]])


def _mean_one(weights: Floats | None, rows: Ints) -> Floats:
    return np.ones(len(rows)) if weights is None else weights[rows] / weights[rows].mean()
