"""Running one fit in this process, and stopping it."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager

from wekafusion import jvm
from wekafusion.engine.fit import Fit, Outcome
from wekafusion.errors import FitError, ResourceError

GRACE_SECONDS = 0.5  # WEKA's learners answer an interrupt within 0.2 s.
INTERRUPTED = Outcome(0.0, failure="interrupted", transient=True)


class Stop:
    """A request to stop, passed on to whatever is running at the time."""

    def __init__(self) -> None:
        self.requested = False
        self._actions: list[Callable[[], object]] = []
        self._lock = threading.Lock()

    def request(self) -> None:
        with self._lock:
            self.requested = True
            for action in self._actions:
                action()

    @contextmanager
    def calling(self, action: Callable[[], object]) -> Iterator[None]:
        """Call `action` if a stop has been requested, or is before the block ends."""
        with self._lock:
            self._actions.append(action)
            if self.requested:
                action()
        try:
            yield
        finally:
            with self._lock:
                self._actions.remove(action)


def overtime(limit: float) -> Outcome:
    return Outcome(limit, failure=f"stopped at the time limit of {limit:g} s", transient=True)


def execute(fit: Fit, stop: Stop, time_limit: float | None = None) -> Outcome:
    """Run a fit. A learner's failure is an outcome, not an exception."""
    if time_limit is not None:
        return _execute_within(fit, stop, time_limit)
    with stop.calling(fit.learner.interrupter()):
        start = time.thread_time()
        try:
            model = fit.learner.fit(fit.data, fit.split) if fit.keep else None
            probabilities = None if fit.keep else fit.learner.fit_predict(fit.data, fit.split)
            outcome = Outcome(time.thread_time() - start, probabilities, model)
        except FitError as error:
            transient = isinstance(error, ResourceError)
            outcome = Outcome(time.thread_time() - start, failure=str(error), transient=transient)
    # A learner may swallow the interrupt and hand back half a model, so nothing that ends after a stop is trusted.
    return INTERRUPTED if stop.requested else outcome


def _execute_within(fit: Fit, stop: Stop, limit: float) -> Outcome:
    """Use a thread of its own, which can be left behind if the learner ignores the interrupt."""
    future: Future[Outcome] = Future()
    own_stop = Stop()

    def work() -> None:
        try:
            future.set_result(execute(fit, own_stop))
        except BaseException as error:
            future.set_exception(error)
        finally:
            jvm.leave_thread()

    fit.learner.interrupter()  # Starts Java if need be, which is not the learner's time.
    thread = threading.Thread(target=work, name="wekafusion-fit", daemon=True)
    with stop.calling(own_stop.request):
        thread.start()
        in_time = bool(wait([future], limit).done)
    if not in_time:
        own_stop.request()
    jvm.join([thread], GRACE_SECONDS)
    return future.result() if in_time else overtime(limit)
