"""The threads that take fits from the backlog, run them and store their outcomes."""

import threading
from collections import deque
from collections.abc import Iterator

from wekafusion import jvm
from wekafusion.engine.backlog import Backlog
from wekafusion.engine.cache import Cache
from wekafusion.engine.costs import Costs, kind_of
from wekafusion.engine.execute import GRACE_SECONDS, Stop
from wekafusion.engine.fit import Fit, Outcome
from wekafusion.engine.garbage import Freezer
from wekafusion.engine.local import Runner

POLL_SECONDS = 0.05


class Workers:
    def __init__(self, runner: Runner, cache: Cache | None, costs: Costs) -> None:
        self.backlog = Backlog(costs, runner.batch_seconds)
        self._runner = runner
        self._cache = cache
        self._costs = costs
        self._threads: list[threading.Thread] = []
        self._finished: deque[tuple[Fit, Outcome]] = deque()
        self._wanted = threading.Event()
        self._crash: BaseException | None = None
        self._stop = Stop()
        self._freezer = Freezer()

    def submit(self, fits: list[tuple[int, Fit]]) -> None:
        self.backlog.add(fits)
        self._staff()

    def _staff(self) -> None:
        for _ in range(min(self._runner.threads - len(self._threads), len(self.backlog))):
            thread = threading.Thread(target=self._work, name="wekafusion-worker", daemon=True)
            thread.start()
            self._threads.append(thread)

    def wait(self) -> None:
        """Let the workers get on for a moment. Only an idle one cuts this short, which spares them the GIL."""
        self._staff()  # A cluster may have grown.
        self._freezer.tick()
        self._wanted.wait(POLL_SECONDS)
        self._wanted.clear()

    def finished(self) -> Iterator[tuple[Fit, Outcome]]:
        """The fits that have ended since the last call."""
        if self._crash is not None:
            raise self._crash
        for _ in range(len(self._finished)):
            yield self._finished.popleft()

    def close(self) -> None:
        self._freezer.thaw()
        self.backlog.close()
        self._stop.request()
        jvm.join(self._threads, 2 * GRACE_SECONDS)

    def _work(self) -> None:
        try:
            while batch := self.backlog.take(self._runner.threads, on_idle=self._wanted.set):
                for fit, outcome in zip(batch, self._runner.run(batch, self._stop), strict=True):
                    if self._cache is not None and not outcome.transient and not fit.keep:
                        self._cache.put(fit.key, outcome)
                    if self._stop.requested:
                        return
                    self._costs.time(kind_of(fit), outcome.seconds)
                    self._finished.append((fit, outcome))
        except BaseException as error:
            self._crash = error
            self._wanted.set()
        finally:
            jvm.leave_thread()
