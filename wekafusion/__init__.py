"""Combine different classifiers: real WEKA learners, statistical selection and fusion.

Importing this package starts nothing. Each public name is imported on first use, and Java on the first fit.
"""

from importlib import import_module
from typing import Any

from wekafusion.errors import FitError, InputError, Notice, WekaFusionError
from wekafusion.version import __version__

_HOMES = {
    "Dataset": "data",
    "load": "data",
    "add_classpath": "jvm",
    "select": "selection",
    "compare": "experiment",
    "Results": "experiment",
    "WekaClassifier": "estimators",
    "SelectiveFusionClassifier": "estimators",
    "SequentialCombiningClassifier": "estimators",
    "FusionClassifier": "estimators",
    "load_model": "estimators",
    "export_model": "estimators",
    "write_report": "report",
}

__all__ = ["FitError", "InputError", "Notice", "WekaFusionError", "__version__"]
__all__.extend(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
