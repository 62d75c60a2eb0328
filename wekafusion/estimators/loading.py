"""From a model file back to a fitted estimator."""

import os
from collections.abc import Collection
from pathlib import Path

from wekafusion.errors import InputError
from wekafusion.estimators import model_file
from wekafusion.estimators.base import Estimator
from wekafusion.estimators.fusion import FusionClassifier, SelectiveFusionClassifier
from wekafusion.estimators.sequential import SequentialCombiningClassifier
from wekafusion.estimators.sequential_predictor import Chained
from wekafusion.estimators.single import WekaClassifier

ESTIMATORS: dict[str, type[Estimator]] = {
    kind.__name__: kind
    for kind in (WekaClassifier, FusionClassifier, SelectiveFusionClassifier, SequentialCombiningClassifier)
}


def load_model(path: str | os.PathLike[str], *, trust: Collection[str] = ()) -> Estimator:
    """The fitted estimator in a file that `wekafusion fit` or an estimator's `save` wrote.

    Only Java and Python classes on an allow-list are loaded. `trust` names more, with * as a wildcard.
    """
    with model_file.opened(Path(path), [trust] if isinstance(trust, str) else trust) as (manifest, reader):
        if manifest["estimator"] not in ESTIMATORS:
            raise InputError(f"its kind, {manifest['estimator']!r}, is not known to this version. Upgrade wekafusion.")
        kind = ESTIMATORS[manifest["estimator"]]
        chained = kind is FusionClassifier and "steps" in manifest["predictor"]
        fitted = model_file.read_fitted(manifest, reader, Chained if chained else kind.predictor_type)
        return kind(**model_file.read_parameters(manifest)).adopt(fitted)
