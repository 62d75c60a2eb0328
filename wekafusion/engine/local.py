"""Running fits on this machine: WEKA's on threads, since Java releases the GIL, and scikit-learn's in processes."""

import multiprocessing
import os
from collections.abc import Iterable, Iterator
from typing import Protocol

from wekafusion.engine.execute import Stop, execute
from wekafusion.engine.fit import Fit, Outcome
from wekafusion.errors import InputError
lazy from wekafusion.engine.processes import run_apart, run_quietly

# A helper process takes about a second to start, so short runs do without.
IN_PROCESS_SECONDS = 0.5


class Runner(Protocol):
    """Somewhere to run fits. The engine calls `run` from `threads` threads, with batches of one learner's fits."""

    batch_seconds: float  # How long a batch of short fits should take.

    @property
    def cores(self) -> int: ...

    @property
    def threads(self) -> int: ...

    def run(self, batch: list[Fit], stop: Stop) -> Iterator[Outcome]: ...

    def close(self) -> None: ...


def count_jobs(jobs: int | None) -> int:
    """None and -1 mean every core, -2 all but one, and so on, as in scikit-learn."""
    if jobs == 0:
        raise InputError("The number of jobs cannot be 0.")
    if jobs is not None and jobs > 0:
        return jobs
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores + 1 + (jobs or -1))


def run_here(batch: list[Fit], stop: Stop, time_limit: float | None) -> Iterable[Outcome]:
    """Run one learner's fits on this thread."""
    if batch[0].learner.holds_gil:
        return run_quietly(batch, stop, time_limit)
    return (execute(fit, stop, time_limit) for fit in batch)


class LocalRunner:
    batch_seconds = 0.2

    def __init__(self, jobs: int | None, time_limit: float | None) -> None:
        self.cores = self.threads = count_jobs(jobs)
        self._time_limit = time_limit
        self._python_seconds = 0.0

    def run(self, batch: list[Fit], stop: Stop) -> Iterator[Outcome]:
        holds_gil = batch[0].learner.holds_gil
        worth_it = self._time_limit is not None or (self.cores > 1 and self._python_seconds > IN_PROCESS_SECONDS)
        if holds_gil and worth_it and not multiprocessing.current_process().daemon:
            yield from run_apart(batch, stop, self._time_limit)
            return
        for outcome in run_here(batch, stop, self._time_limit):
            self._python_seconds += outcome.seconds * holds_gil
            yield outcome

    def close(self) -> None:
        pass
