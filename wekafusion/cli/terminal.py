"""What every command does with notices and errors. Results go to standard output, all else to standard error."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wekafusion.errors import InputError, Notice, WekaFusionError, printable


def say(text: object) -> None:
    print(printable(text), file=sys.stderr, flush=True)


@contextmanager
def guarded() -> Iterator[None]:
    """Print notices as they come, and end on our own errors with a message: exit 2 for bad input, else 1."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    show_other = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if issubclass(category, Notice):
            say(f"Notice: {message}")
        else:
            show_other(message, category, *where, **more)

    with warnings.catch_warnings(action="always", category=Notice):
        warnings.showwarning = show
        try:
            yield
        except (WekaFusionError, OSError) as error:
            say(f"Error: {error}")
            sys.exit(2 if isinstance(error, InputError) else 1)
