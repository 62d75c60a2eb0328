"""scikit-learn estimators, the model file and the export to WEKA.

An estimator (`base.Estimator`) turns its input into a `Training` and runs one job on the engine. The job's result is
a `Predictor`: fitted members and a way to fuse them. A new kind of estimator subclasses those two, which are listed in
`loading`.
"""

from wekafusion.estimators.base import Estimator
from wekafusion.estimators.export import export_model
from wekafusion.estimators.fusion import FusionClassifier, SelectiveFusionClassifier
from wekafusion.estimators.loading import load_model
from wekafusion.estimators.predictor import Member, Summary
from wekafusion.estimators.sequential import SequentialCombiningClassifier
from wekafusion.estimators.single import WekaClassifier

__all__ = [
    "Estimator",
    "FusionClassifier",
    "Member",
    "SelectiveFusionClassifier",
    "SequentialCombiningClassifier",
    "Summary",
    "WekaClassifier",
    "export_model",
    "load_model",
]
