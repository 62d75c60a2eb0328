"""What surrounds a command that runs fits: the engine's options, the progress bar and Ctrl-C."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer
lazy from rich.console import Console
lazy from rich.progress import BarColumn, TextColumn
lazy from rich.progress import Progress as Bar

from wekafusion.cli.terminal import say
from wekafusion.errors import InputError
lazy from wekafusion.engine import Progress

LOG_SECONDS = 30  # How often progress is written where standard error is not a terminal.


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@contextmanager
def running(
    jobs: int | None,
    scheduler: str | None,
    time_limit: float | None,
    cache_dir: Path | None,
    no_cache: bool,
    watch: Callable[[Progress], None] = lambda _: None,
) -> Iterator[dict[str, Any]]:
    """Yield the keyword arguments for an Engine, and show its progress."""
    if no_cache and cache_dir is not None:
        raise InputError("Give --cache-dir or --no-cache, not both.")
    try:
        with _bar() if sys.stderr.isatty() else _log() as show:

            def progress(state: Progress) -> None:
                show(state)
                watch(state)

            cache = False if no_cache else cache_dir or True
            yield {"jobs": jobs, "scheduler": scheduler, "time_limit": time_limit, "cache": cache, "progress": progress}
    except KeyboardInterrupt:
        if no_cache:
            say("Stopped. Without --no-cache, running the same command again would resume from the finished fits.")
        else:
            say("Stopped. Finished fits are in the cache: run the same command again to resume.")
        raise typer.Exit(130) from None


def _describe(state: Progress) -> str:
    left = "" if state.seconds_left is None else f", about {duration(state.seconds_left)} remaining"
    return f"{state.done:,} of {state.total:,} fits{left}"


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    columns = BarColumn(bar_width=30), TextColumn("{task.description}")
    with Bar(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda state: bar.update(task, description=_describe(state), completed=state.done, total=state.total)


@contextmanager
def _log() -> Iterator[Callable[[Progress], None]]:
    due = time.monotonic() + 5

    def show(state: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + LOG_SECONDS
            say(_describe(state))

    yield show
