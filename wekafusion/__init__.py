"""Combine different classifiers: real WEKA learners, statistical selection and fusion.

Importing this package starts nothing. Each public name is imported on first use, and Java on the first fit.
"""

from wekafusion.errors import FitError, InputError, Notice, WekaFusionError
from wekafusion.version import __version__
lazy from wekafusion.data import Dataset, load
lazy from wekafusion.estimators import (
    FusionClassifier,
    SelectiveFusionClassifier,
    SequentialCombiningClassifier,
    WekaClassifier,
    export_model,
    load_model,
)
lazy from wekafusion.experiment import Results, compare
lazy from wekafusion.jvm import add_classpath
lazy from wekafusion.report import write_report
lazy from wekafusion.selection import select

__all__ = [
    "Dataset",
    "FitError",
    "FusionClassifier",
    "InputError",
    "Notice",
    "Results",
    "SelectiveFusionClassifier",
    "SequentialCombiningClassifier",
    "WekaClassifier",
    "WekaFusionError",
    "__version__",
    "add_classpath",
    "compare",
    "export_model",
    "load",
    "load_model",
    "select",
    "write_report",
]
