"""Learners as plain data, the named pools, and the WEKA and scikit-learn back ends."""

from wekafusion.learners.base import Learner, Model, resampling_notices
from wekafusion.learners.pools import PAPER, POOLS, SEQUENTIAL_NAMES, STACKING_META, LearnerSpecs, resolve
from wekafusion.learners.weka import WekaLearner

__all__ = [
    "PAPER",
    "POOLS",
    "SEQUENTIAL_NAMES",
    "STACKING_META",
    "Learner",
    "LearnerSpecs",
    "Model",
    "WekaLearner",
    "resampling_notices",
    "resolve",
]
