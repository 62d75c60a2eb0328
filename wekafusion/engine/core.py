"""The engine: it runs many jobs at once, and the fits that they ask for on every core.

A job is a generator. It yields a list of Fits and further jobs, and is resumed with their outcomes and return values in
the same order. Jobs all run on the calling thread, so they need no locks, and one that waits holds up no other.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from wekafusion.engine.cache import Cache, default_cache_dir
from wekafusion.engine.costs import Costs, Progress, kind_of
from wekafusion.engine.fit import Fit, Outcome
from wekafusion.engine.local import LocalRunner, Runner
from wekafusion.engine.workers import Workers
from wekafusion.errors import InputError, notify
lazy from wekafusion.engine.cluster import DaskRunner

type Job[T] = Generator[Sequence[Any], list[Any], T]

BACKLOG_PER_THREAD = 100  # New jobs start while fewer fits than this wait, which bounds the memory in use.


@dataclass(eq=False)
class _Frame:
    """A started job. Its result goes to place `index` of its parent's answers."""

    job: Job[Any]
    rank: int
    parent: _Frame | None = None
    index: int = 0
    answers: Any = None
    missing: int = 0


@dataclass
class _Run:
    """The state of one call of Engine.run."""

    ready: deque[_Frame] = field(default_factory=deque)
    waiting: dict[str, list[tuple[_Frame, int]]] = field(default_factory=dict)
    results: deque[Any] = field(default_factory=deque)

    def answer(self, frame: _Frame, index: int, value: Any) -> None:
        frame.answers[index] = value
        frame.missing -= 1
        if frame.missing == 0:
            self.ready.append(frame)


class Engine:
    """Use it as a context manager.

    `jobs` is the number of cores, all by default. `scheduler` is a Dask address or client to use instead. `cache` is a
    folder, or True for the default one. A fit that takes over `time_limit` seconds fails. `progress` is called often.
    """

    def __init__(
        self,
        *,
        jobs: int | None = None,
        scheduler: Any = None,
        cache: bool | str | os.PathLike[str] | None = None,
        time_limit: float | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        if time_limit is not None and not 0 < time_limit < 1e9:
            raise InputError(f"The time limit must be a positive number of seconds; got {time_limit}.")
        self.costs = Costs()
        self.counts = {"run": 0, "cached": 0, "failed": 0}  # Each failed fit is also counted as run or as cached.
        self.cut_short: set[str] = set()  # The data sets on which a fit ran out of time or memory.
        self._cache = Cache(default_cache_dir() if cache is True else cache) if cache else None
        self._progress = progress
        self._runner: Runner
        if scheduler is None:
            self._runner = LocalRunner(jobs, time_limit)
        else:
            self._runner = DaskRunner(scheduler, time_limit)
        self._workers = Workers(self._runner, self._cache, self.costs)

    @property
    def cores(self) -> int:
        return self._runner.cores

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()
        self._runner.close()

    def one[T](self, job: Job[T]) -> T:
        """The result of a single job."""
        (result,) = self.run([job])
        return result

    def run[T](self, jobs: Iterable[Job[T]]) -> Iterator[T]:
        """The jobs' results, as they finish. Jobs are taken from `jobs` as the cores need them, earlier ones first."""
        state = _Run()
        upcoming = enumerate(jobs)
        while True:
            hungry = len(self._workers.backlog) < BACKLOG_PER_THREAD * self._runner.threads
            if hungry and (entry := next(upcoming, None)):
                state.ready.append(_Frame(entry[1], rank=entry[0]))
            elif state.waiting:
                self._workers.wait()
            else:
                break
            for fit, outcome in self._workers.finished():
                self._count(fit, outcome, "run")
                for frame, index in state.waiting.pop(fit.key):
                    state.answer(frame, index, outcome)
            self._advance(state)
            if self._progress is not None:
                self._progress(self.costs.progress(self.cores))
            while state.results:
                yield state.results.popleft()
        if self._cache is not None and self._cache.trouble:
            notify(
                f"Some fits could not be kept in {self._cache.folder} ({self._cache.trouble}). The results are whole."
            )

    def _advance(self, state: _Run) -> None:
        """Resume jobs until all of them wait. Equal fits asked for meanwhile are run, or read, once."""
        cached: dict[str, Outcome] = {}
        while state.ready:
            frame = state.ready.popleft()
            try:
                request = frame.job.send(frame.answers)
            except StopIteration as end:
                if frame.parent is None:
                    state.results.append(end.value)
                else:
                    state.answer(frame.parent, frame.index, end.value)
                continue
            frame.answers, frame.missing = [None] * len(request), len(request)
            if not request:
                state.ready.append(frame)
            new = []
            for index, item in enumerate(request):
                if not isinstance(item, Fit):
                    state.ready.append(_Frame(item, frame.rank, frame, index))
                elif item.key in state.waiting:
                    state.waiting[item.key].append((frame, index))
                elif outcome := cached.get(item.key) or self._read(item):
                    cached[item.key] = outcome
                    state.answer(frame, index, outcome)
                else:
                    state.waiting[item.key] = [(frame, index)]
                    new.append((frame.rank, item))
            if new:
                self._workers.submit(new)

    def _read(self, fit: Fit) -> Outcome | None:
        outcome = None if self._cache is None or fit.keep else self._cache.get(fit.key)
        if outcome is not None:
            self._count(fit, outcome, "cached")
            self.costs.time(kind_of(fit), outcome.seconds)
        return outcome

    def _count(self, fit: Fit, outcome: Outcome, how: str) -> None:
        self.counts[how] += 1
        self.counts["failed"] += outcome.failure is not None
        if outcome.transient:
            self.cut_short.add(fit.data.name)
        self.costs.finish(kind_of(fit))
