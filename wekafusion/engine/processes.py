"""Fits that hold the GIL. In a helper process they use a core of their own, and can be killed."""

import signal
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import ThreadpoolController

from wekafusion.engine.execute import Stop, execute, overtime
from wekafusion.engine.fit import Fit, Outcome

IDLE_SECONDS = 20  # A helper serves later runs too, and ends by itself when none comes.

_idle: list[Any] = []


def run_quietly(batch: list[Fit], stop: Stop | None = None, time_limit: float | None = None) -> list[Outcome]:
    """Run fits here, each on one core, so that sums are taken in the same order wherever they run."""
    with _quiet(), _controller().limit(limits=1, user_api="openmp"):
        return [execute(fit, stop or Stop(), time_limit) for fit in batch]


def run_apart(batch: list[Fit], stop: Stop, time_limit: float | None) -> Iterator[Outcome]:
    """Run fits in a helper process. Under a time limit they go one by one, and an overlong one is killed."""
    for part in [batch] if time_limit is None else [[fit] for fit in batch]:
        yield from _run_in_helper(part, stop, time_limit)


def _run_in_helper(batch: list[Fit], stop: Stop, time_limit: float | None) -> list[Outcome]:
    try:
        helper = _idle.pop()
    except IndexError:
        helper = ProcessPoolExecutor(max_workers=1, timeout=IDLE_SECONDS, initializer=_prepare)

    def kill() -> None:
        helper.shutdown(wait=False, kill_workers=True)

    try:
        with stop.calling(kill):
            if time_limit is not None:
                helper.submit(int).result()  # Starting the process is not the learner's time.
            outcomes: list[Outcome] = helper.submit(run_quietly, batch).result(time_limit)
    except TimeoutError:
        kill()
        return [overtime(time_limit or 0.0)]
    except BrokenExecutor:
        failure = "its process died, perhaps for lack of memory. Run fewer jobs at once (--jobs)."
        return [Outcome(0.0, failure=failure, transient=True)] * len(batch)
    if not stop.requested:
        _idle.append(helper)
    return outcomes


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group; the parent deals with it.
    _controller()


@cache
def _controller() -> Any:
    import sklearn.ensemble  # noqa: F401 (loads the thread pools that the controller must find)

    return ThreadpoolController()


_settings = ExitStack()
_settings_lock = threading.Lock()
_users = 0


@contextmanager
def _quiet() -> Iterator[None]:
    """One BLAS thread and no warnings from learners. Both are global: the first in sets them, the last restores."""
    global _users
    with _settings_lock:
        if _users == 0:
            _settings.enter_context(_controller().limit(limits=1, user_api="blas"))
            _settings.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module="sklearn|scipy|numpy")
        _users += 1
    try:
        yield
    finally:
        with _settings_lock:
            _users -= 1
            if _users == 0:
                _settings.close()
