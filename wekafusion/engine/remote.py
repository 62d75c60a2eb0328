"""What travels to a Dask worker and runs there."""

import platform
from functools import cache
from importlib.metadata import version

from wekafusion.data import Dataset
from wekafusion.engine.execute import Stop
from wekafusion.engine.fit import PROTOCOL, Fit, Outcome
from wekafusion.engine.garbage import freeze_once
from wekafusion.engine.local import run_here
from wekafusion.errors import InputError
from wekafusion.folds import Split
from wekafusion.jvm import classpath
from wekafusion.learners import Learner
from wekafusion.version import __version__


def versions() -> dict[str, str]:
    """The versions of the code that decides what a fit gives."""
    user_code = sorted(classpath.code_digest(entry)[:12] for entry in classpath.user_entries())
    return {
        "wekafusion": f"{__version__} (fits {PROTOCOL})",
        "WEKA": f"{classpath.weka_version()} ({classpath.code_digest(classpath.weka_jar())[:12]})",
        "wekafusion.jar": classpath.code_digest(classpath.OWN_JAR)[:12],
        classpath.VARIABLE: " ".join(user_code) or "empty",
        "scikit-learn": version("scikit-learn"),
    }


_versions_here = cache(versions)


def require_same(ours: dict[str, str], theirs: dict[str, str], worker: str) -> None:
    for name, wanted in ours.items():
        if theirs.get(name) != wanted:
            raise InputError(f"The Dask worker {worker} is refused: its {name} is {theirs.get(name)}, not {wanted}.")


def same(data: Dataset) -> Dataset:
    return data


# These two are plain classes because Dask looks inside lists and dataclasses for tasks, which is slow.
class Parcel:
    """A data set on its way, with no reference to the caller's Dataset that would keep it in memory."""

    def __init__(self, data: Dataset) -> None:
        self._parts = data.name, data.schema, data.values, data.weights

    def __call__(self) -> Dataset:
        return Dataset(*self._parts)


class Order:
    """A batch of fits. Each item is a Fit's parts, with its data given by position among the arguments of the call."""

    def __init__(
        self, wanted: dict[str, str], items: list[tuple[Learner, int, Split, bool]], time_limit: float | None
    ) -> None:
        self._wanted = wanted
        self._items = items
        self._time_limit = time_limit

    def __call__(self, *datasets: Dataset) -> list[Outcome]:
        require_same(self._wanted, _versions_here(), f"on {platform.node()}")
        freeze_once()
        batch = [Fit(learner, datasets[place], split, keep) for learner, place, split, keep in self._items]
        return list(run_here(batch, Stop(), self._time_limit))
