"""Learners that misbehave. They live in a module so that helper processes and Dask workers can import them."""

import os
import time

from sklearn.dummy import DummyClassifier


class Sleeper(DummyClassifier):
    def fit(self, X, y, sample_weight=None):
        time.sleep(600)


class Dies(DummyClassifier):
    def fit(self, X, y, sample_weight=None):
        os._exit(1)


class NeedsSmallRow(DummyClassifier):
    """Fails unless its training rows hold the one iris whose sepal is 4.3 long, or all that it sees are few."""

    def fit(self, X, y, sample_weight=None):
        if X[:, 0].min() > 4.3:
            raise ValueError("no small row")
        return super().fit(X, y)
