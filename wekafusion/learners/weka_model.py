"""A fitted WEKA classifier."""

import threading
from typing import Any

import numpy as np

from wekafusion import jvm
from wekafusion.arrays import Floats
from wekafusion.data import Schema
from wekafusion.errors import FitError
from wekafusion.learners.base import Model
from wekafusion.learners.instances import fresh_instances, header_of


def distributions(classifier: Any, instances: Any, classes: int) -> Floats:
    """Predict the rows in order, with the answers that WEKA's Evaluation gets."""
    if _predicts_in_one_call(classifier):
        rows = classifier.distributionsForInstances(instances)
    else:
        rows = [np.array(classifier.distributionForInstance(row)) for row in instances]
    try:
        return jvm.to_matrix(rows, classes)
    except ValueError:
        raise FitError(f"it did not give {classes} probabilities for each row") from None


_inherits_loop: dict[type, bool] = {}


def _predicts_in_one_call(classifier: Any) -> bool:
    """Evaluation goes row by row unless batches are more efficient. AbstractClassifier's batch is that same loop."""
    if not isinstance(classifier, jvm.jclass("weka.core.BatchPredictor")):
        return False
    kind = type(classifier)
    if kind not in _inherits_loop:
        method = classifier.getClass().getMethod("distributionsForInstances", jvm.jclass("weka.core.Instances"))
        _inherits_loop[kind] = method.getDeclaringClass().getName() == "weka.classifiers.AbstractClassifier"
    return _inherits_loop[kind] or bool(classifier.implementsMoreEfficientBatchPrediction())


class WekaModel(Model):
    """Many WEKA models write to their own state as they predict, so each is used by one thread at a time."""

    def __init__(self, classifier: Any, schema: Schema) -> None:
        self.classifier = classifier
        self.schema = schema
        self._lock = threading.Lock()

    def predict(self, values: Floats) -> Floats:
        with self._lock, jvm.translated():
            instances = fresh_instances(header_of(self.schema), values, labelled=False)
            return distributions(self.classifier, instances, len(self.schema.classes))
