"""From a model file back to a fitted estimator."""

import os
from collections.abc import Collection
from pathlib import Path

from wekafusion.errors import InputError
from wekafusion.estimators import model_file
from wekafusion.estimators.base import Estimator
from wekafusion.estimators.fused import Fused
from wekafusion.estimators.fusion import FusionClassifier, SelectiveFusionClassifier
from wekafusion.estimators.predictor import Predictor
from wekafusion.estimators.sequential import SequentialCombiningClassifier
from wekafusion.estimators.sequential_predictor import Chained
from wekafusion.estimators.single import Single, WekaClassifier

ESTIMATORS: dict[str, type[Estimator]] = {
    kind.__name__: kind
    for kind in (WekaClassifier, FusionClassifier, SelectiveFusionClassifier, SequentialCombiningClassifier)
}
PREDICTORS: dict[str, type[Predictor]] = {each.kind: each for each in (Single, Fused, Chained)}


def load_model(path: str | os.PathLike[str], *, trust: Collection[str] = ()) -> Estimator:
    """The fitted estimator in a file that `wekafusion fit` or an estimator's `save` wrote.

    Only Java and Python classes on an allow-list are loaded. `trust` names more, with * as a wildcard.
    """
    with model_file.opened(Path(path), [trust] if isinstance(trust, str) else trust) as (manifest, reader):
        estimator, predictor = (
            _known(ESTIMATORS, manifest["estimator"]),
            _known(PREDICTORS, manifest["predictor"]["kind"]),
        )
        return estimator(**model_file.read_parameters(manifest)).adopt(
            model_file.read_fitted(manifest, reader, predictor)
        )


def _known[T](kinds: dict[str, T], name: str) -> T:
    if name not in kinds:
        raise InputError(f"its kind, {name!r}, is not known to this version. Upgrade wekafusion.")
    return kinds[name]
