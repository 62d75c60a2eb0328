"""Keeping Python's garbage collector off the critical path.

JPype runs a full Python collection after every Java one. With pandas loaded, each holds the GIL for tens of
milliseconds, and every worker waits. Objects that are frozen are not scanned.
"""

import gc
import time
from functools import cache

# Short runs do without. In a loop of them, nothing would ever be collected.
PATIENCE_SECONDS = 0.5


@cache
def freeze_once() -> None:
    """For a process that serves one run after another. What exists by now is mostly its libraries."""
    gc.freeze()


class Freezer:
    """Freezes the objects that exist once a run has lasted a moment, unless the program has frozen some itself."""

    def __init__(self) -> None:
        self._due = time.monotonic() + PATIENCE_SECONDS
        self._frozen = False

    def tick(self) -> None:
        if time.monotonic() >= self._due:
            self._due = float("inf")
            self._frozen = gc.get_freeze_count() == 0
            if self._frozen:
                gc.freeze()

    def thaw(self) -> None:
        if self._frozen:
            gc.unfreeze()
