"""The fits that wait for a free core."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterable

from wekafusion.engine.costs import Costs, Kind, kind_of
from wekafusion.engine.fit import Fit


class Backlog:
    """Hands out the fits of the earliest job first, and its longest first, so that no core idles at the end."""

    def __init__(self, costs: Costs, batch_seconds: float) -> None:
        self._costs = costs
        self._batch_seconds = batch_seconds
        self._jobs: dict[int, dict[Kind, deque[Fit]]] = {}
        self._size = 0
        self._closed = False
        self._changed = threading.Condition()

    def __len__(self) -> int:
        return self._size

    def add(self, fits: Iterable[tuple[int, Fit]]) -> None:
        """Queue fits, each with the rank of the job that asked for it."""
        with self._changed:
            for rank, fit in fits:
                self._jobs.setdefault(rank, {}).setdefault(kind_of(fit), deque()).append(fit)
                self._size += 1
            self._changed.notify_all()

    def take(self, threads: int, on_idle: Callable[[], None]) -> list[Fit]:
        """Wait for one long fit or a batch of short ones, all of one kind. Empty once the backlog is closed."""
        with self._changed:
            while not self._jobs and not self._closed:
                on_idle()
                self._changed.wait()
            if self._closed:
                return []
            rank = min(self._jobs)
            kinds = self._jobs[rank]
            kind = max(kinds, key=self._costs.seconds)
            waiting = kinds[kind]
            # Batches shrink as the backlog does, so that its last fits are spread over all the cores.
            seconds = min(self._batch_seconds, self._known_seconds() / (2 * threads))
            most = seconds / max(self._costs.seconds(kind), 1e-4)
            batch = [waiting.popleft() for _ in range(max(1, min(int(most), len(waiting))))]
            self._size -= len(batch)
            if not waiting:
                del kinds[kind]
            if not kinds:
                del self._jobs[rank]
            return batch

    def _known_seconds(self) -> float:
        """The time of the waiting fits whose kind has been timed."""
        times = (self._costs.seconds(kind) * len(fits) for job in self._jobs.values() for kind, fits in job.items())
        return sum(filter(math.isfinite, times))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
