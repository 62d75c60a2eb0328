"""Running fits on this machine: WEKA's on threads, since Java releases the GIL, and scikit-learn's in processes."""

import multiprocessing
import os
from collections.abc import Iterator
from typing import Protocol

from wekafusion.engine.execute import Stop, execute
from wekafusion.engine.fit import Fit, Outcome
from wekafusion.errors import InputError

# A helper process takes about a second to start, so short runs do without.
IN_PROCESS_SECONDS = 0.5


class Runner(Protocol):
    """Somewhere to run fits. The engine calls `run` from `threads` threads, with batches of one learner's fits."""

    cores: int
    threads: int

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


class LocalRunner:
    def __init__(self, jobs: int | None, time_limit: float | None) -> None:
        self.cores = self.threads = count_jobs(jobs)
        self._time_limit = time_limit
        self._python_seconds = 0.0

    def run(self, batch: list[Fit], stop: Stop) -> Iterator[Outcome]:
        if not batch[0].learner.holds_gil:
            yield from (execute(fit, stop, self._time_limit) for fit in batch)
            return
        from wekafusion.engine import processes

        worth_it = self._time_limit is not None or (self.cores > 1 and self._python_seconds > IN_PROCESS_SECONDS)
        if worth_it and not multiprocessing.current_process().daemon:
            yield from processes.run_apart(batch, stop, self._time_limit)
        else:
            outcomes = processes.run_quietly(batch, stop, self._time_limit)
            self._python_seconds += sum(outcome.seconds for outcome in outcomes)
            yield from outcomes

    def close(self) -> None:
        pass
