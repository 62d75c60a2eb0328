"""A fitted WEKA classifier."""

import threading
from typing import Any

import numpy as np

from wekafusion import jvm
from wekafusion.arrays import Floats
from wekafusion.data import Schema
from wekafusion.errors import FitError
from wekafusion.jvm import serial
from wekafusion.learners.base import Model
from wekafusion.learners.instances import header_of

CHUNK_ROWS = 256  # Python cannot act on Ctrl-C while Java predicts, and lazy learners take long over a row.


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
    """A row's answer depends on that row alone, not on other rows, earlier calls or other threads.

    It pickles as the classifier's bytes, which are only opened, and Java started, when the model is next used.
    """

    def __init__(self, classifier: Any, schema: Schema) -> None:
        self.schema = schema
        self._classifier = classifier  # A Java object, or its bytes.
        self._isolated: Any = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return WekaModel, (self.to_bytes(), self.schema)

    def __str__(self) -> str:
        """WEKA's own description: the rules, the tree or the coefficients."""
        with self._lock, jvm.translated():
            return str(self._open().toString())

    def predict(self, values: Floats) -> Floats:
        probabilities = np.empty((len(values), len(self.schema.classes)))
        for start in range(0, len(values), CHUNK_ROWS):
            rows = slice(start, start + CHUNK_ROWS)
            cells = np.ascontiguousarray(values[rows], dtype=np.float64).ravel()
            with self._lock, jvm.translated():
                probabilities[rows] = np.asarray(self._open().predictAll(cells)).reshape(-1, probabilities.shape[1])
        return probabilities

    def to_bytes(self) -> bytes:
        """WEKA's classifier alone, in Java's serialisation."""
        with self._lock:
            if isinstance(self._classifier, bytes):
                return self._classifier
            with jvm.translated(context="The model cannot be serialised: "):
                return serial.to_bytes(self._classifier)

    def java_copy(self) -> Any:
        """A weka.classifiers.meta.IsolatedRows that shares nothing with this model."""
        with jvm.translated():
            return WekaModel(self.to_bytes(), self.schema)._open()

    def _open(self) -> Any:
        if self._isolated is None:
            if isinstance(self._classifier, bytes):
                # These bytes came by pickle, which runs any code in any case. Model files go through the allow-list.
                self._classifier = serial.from_bytes(self._classifier, allowed=lambda _: True)
            self._isolated = jvm.jclass("weka.classifiers.meta.IsolatedRows")(self._classifier, header_of(self.schema))
        return self._isolated
