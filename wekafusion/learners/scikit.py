"""scikit-learn estimators as learners."""

import hashlib
import inspect
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import joblib
import numpy as np
import sklearn
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from wekafusion.arrays import Floats
from wekafusion.data import Dataset
from wekafusion.errors import FitError, InputError, ResourceError
from wekafusion.folds import Split
from wekafusion.learners.base import Learner, Model
from wekafusion.learners.encoding import Encoder

SEED = 1


@dataclass(frozen=True, eq=False)
class ScikitModel(Model):
    estimator: Any
    encoder: Encoder
    classes: int

    def __str__(self) -> str:
        return f"A scikit-learn model on {len(self.encoder.numeric) + len(self.encoder.nominal)} encoded columns."

    def predict(self, values: Floats) -> Floats:
        probabilities = np.zeros((len(values), self.classes))
        if len(values):
            features = self.encoder.transform(values)
            with _translated():
                if hasattr(self.estimator, "predict_proba"):
                    probabilities[:, self.estimator.classes_] = self.estimator.predict_proba(features)
                else:
                    probabilities[np.arange(len(values)), self.estimator.predict(features)] = 1.0
        return probabilities


@dataclass(frozen=True)
class ScikitLearner(Learner):
    """An unfitted classifier. It sees encoded features, and the index of each class as its label."""

    estimator: Any

    holds_gil: ClassVar[bool] = True

    @classmethod
    def of(cls, estimator: Any) -> ScikitLearner:
        """A learner with its own copy of `estimator`. Unset seeds are set, so that fits can be repeated and cached."""
        if isinstance(estimator, type) or not hasattr(estimator, "__sklearn_tags__") or not is_classifier(estimator):
            raise InputError(
                f"{estimator!r} is not a learner's name, a WEKA command line or a scikit-learn classifier."
            )
        own = clone(estimator)
        unseeded = [key for key, value in own.get_params().items() if key.endswith("random_state") and value is None]
        own.set_params(**dict.fromkeys(unseeded, SEED))
        return cls(type(_last_step(own)[1]).__name__, own)

    @property
    def description(self) -> str:
        return " ".join(self.estimator.__repr__(N_CHAR_MAX=10_000).split())

    @cached_property
    def identity(self) -> str:
        parts = [self.estimator, *self.estimator.get_params().values()]
        try:
            code = sorted({_code_version(part) for part in parts if hasattr(part, "fit") or callable(part)})
            return f"{joblib.hash(self.estimator, 'sha1')} {sklearn.__version__} {' '.join(code)}"
        except Exception:
            # Lambdas and classes typed into a notebook have no version, so no earlier fit can be taken for theirs.
            return uuid.uuid4().hex

    @cached_property
    def takes_weights(self) -> bool:
        return bool(has_fit_parameter(_last_step(self.estimator)[1], "sample_weight"))

    def fit(self, data: Dataset, split: Split) -> Model:
        drawn = self.resample(data, split.train)
        rows = split.train if drawn is None else drawn
        values, weights = data.values[rows], data.weights[rows]
        labels = values[:, data.schema.class_index].astype(np.int64)
        encoder = Encoder.fit(data.schema, values)
        features = encoder.transform(values)
        with _translated():
            if (labels == labels[0]).all():  # Most estimators refuse a single class; WEKA's learners predict it.
                estimator = DummyClassifier().fit(features, labels)
            else:
                weighted = drawn is None and (weights != 1).any() and self.takes_weights
                extra = {_last_step(self.estimator)[0] + "sample_weight": weights} if weighted else {}
                estimator = clone(self.estimator).fit(features, labels, **extra)
        return ScikitModel(estimator, encoder, len(data.schema.classes))


def _last_step(estimator: Any) -> tuple[str, Any]:
    """The classifier at the end of any pipelines, with the prefix that routes a fit parameter to it."""
    prefix = ""
    while isinstance(estimator, Pipeline):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator


def _code_version(part: Any) -> str:
    """The version of an installed library's class or function; for other code, and for ours, a hash of its file."""
    code = part if inspect.isroutine(part) or inspect.isclass(part) else type(part)
    package = code.__module__.partition(".")[0]
    version = getattr(sys.modules[package], "__version__", None)
    if version and package != "wekafusion" and "site-packages" in str(sys.modules[package].__file__):
        return f"{package}-{version}"
    return hashlib.sha256(Path(inspect.getfile(code)).read_bytes()).hexdigest()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise ResourceError("it ran out of memory. Run fewer jobs at once (--jobs).") from None
    except Exception as error:
        kind = ResourceError if isinstance(error, OSError | ImportError | ResourceError) else FitError
        raise kind(f"{type(error).__name__}: {' '.join(str(error).split())}") from error
