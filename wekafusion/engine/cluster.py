"""Running fits on a Dask cluster. The cache stays with the caller, so workers need no shared disk."""

import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from wekafusion.data import Dataset
from wekafusion.engine import remote
from wekafusion.engine.execute import INTERRUPTED, Stop
from wekafusion.engine.fit import Fit, Outcome
from wekafusion.errors import InputError, WekaFusionError, notify

try:
    import dask.config
    import distributed
except ImportError:
    raise InputError("Running on a Dask cluster needs the 'dask' extra, which installs distributed.") from None

CONNECT_SECONDS = 10
REFRESH_SECONDS = 2  # Workers come and go, above all those of a batch queue.
OVERLAP = 2  # Batches in flight for each of the cluster's threads: while one runs, the next is already there.


class DaskRunner:
    batch_seconds = 2.0  # Each batch costs the caller, the scheduler and a worker some milliseconds apiece.

    def __init__(self, scheduler: Any, time_limit: float | None) -> None:
        self._owned = not isinstance(scheduler, distributed.Client)
        self._client = _connect(scheduler) if self._owned else scheduler
        self._time_limit = time_limit
        self._versions = remote.versions()
        self._uploads: WeakKeyDictionary[Dataset, dict[str | None, Any]] = WeakKeyDictionary()
        self._busy: Counter[str | None] = Counter()
        self._threads: dict[str, int] = {}
        self._refresh_at = 0.0
        self._lock = threading.Lock()
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    @property
    def cores(self) -> int:
        return max(sum(self._workers().values()), 1)

    @property
    def threads(self) -> int:
        return OVERLAP * self.cores

    def run(self, batch: list[Fit], stop: Stop) -> Iterator[Outcome]:
        datasets = list(dict.fromkeys(fit.data for fit in batch))
        items = [(fit.learner, datasets.index(fit.data), fit.split, fit.keep) for fit in batch]
        order = remote.Order(self._versions, items, self._time_limit)
        ended = threading.Event()
        with self._connected(), self._least_busy() as address, stop.calling(ended.set):
            future = self._submit("fits", address, order, *(self._data_on(address, data) for data in datasets))
            future.add_done_callback(lambda _: ended.set())
            ended.wait()
            try:
                outcomes = [INTERRUPTED] * len(batch) if stop.requested else future.result()
            except distributed.KilledWorker:
                outcomes = [Outcome(0.0, failure="every worker that ran it died", transient=True)] * len(batch)
            finally:
                future.release()
        yield from outcomes

    def close(self) -> None:
        self._uploads.clear()
        if self._owned:
            self._client.close()

    def _check_workers(self) -> None:
        """Refuse a wrong worker before any fit. One that joins later is refused by the first batch that it gets."""
        if not self._workers():
            notify("The Dask cluster has no workers yet. The run waits for them.")
        try:
            found = self._client.run(remote.versions)
        except Exception as error:
            raise InputError(f"A Dask worker is refused: it cannot run wekafusion ({error}).") from None
        for address, theirs in found.items():
            remote.require_same(self._versions, theirs, address)

    def _workers(self) -> dict[str, int]:
        """The number of threads of each worker."""
        if time.monotonic() >= self._refresh_at:
            self._refresh_at = time.monotonic() + REFRESH_SECONDS
            with self._connected():
                self._threads = self._client.nthreads()
        return self._threads

    @contextmanager
    def _least_busy(self) -> Iterator[str | None]:
        """Where to send a batch. Left to itself, Dask would pile the batches on the first worker to hold the data."""
        workers = self._workers()
        with self._lock:
            address = min(workers, key=lambda each: self._busy[each] / workers[each], default=None)
            self._busy[address] += 1
        try:
            yield address
        finally:
            with self._lock:
                self._busy[address] -= 1

    def _data_on(self, address: str | None, data: Dataset) -> Any:
        """A task that gives the data on that worker. Unlike scattered data, it outlives the worker.

        Dask drops spare copies of a result whenever they are idle, so each worker's copy is a task of its own.
        """
        with self._lock:
            copies = self._uploads.setdefault(data, {})
            if not copies:
                with dask.config.set({"distributed.admin.large-graph-warning-threshold": 2**60}):
                    copies[address] = self._submit("data", address, remote.Parcel(data))
            elif address not in copies:
                copies[address] = self._submit("copy", address, remote.same, next(iter(copies.values())))
            return copies[address]

    def _submit(self, kind: str, address: str | None, *call: Any) -> Any:
        place = {} if address is None else {"workers": [address], "allow_other_workers": True}
        return self._client.submit(*call, key=f"wekafusion_{kind}-{uuid.uuid4().hex}", **place)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise WekaFusionError("The Dask scheduler was lost. Finished fits are in the cache, if any.") from error
            raise


def _connect(scheduler: Any) -> Any:
    try:
        return distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
