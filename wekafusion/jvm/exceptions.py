"""Java's exceptions as ours. Java's own cannot be pickled, and one of them kills a worker process."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wekafusion.errors import FitError, ResourceError, WekaFusionError
from wekafusion.jvm.runtime import OPTIONS_VARIABLE, jclass


@contextmanager
def translated(kind: type[WekaFusionError] = FitError, context: str = "") -> Iterator[None]:
    """Raise `kind` in place of a Java exception, or ResourceError if the trouble lies with the JVM."""
    throwable = jclass("java.lang.Throwable")
    try:
        yield
    except throwable as error:
        raise _translate(error, kind, context) from None


def _translate(error: Any, kind: type[WekaFusionError], context: str) -> WekaFusionError:
    causes = [error]
    while causes[-1].getCause() is not None and len(causes) < 10:
        causes.append(causes[-1].getCause())

    def caused_by(*names: str) -> bool:
        return any(isinstance(cause, jclass(name)) for cause in causes for name in names)

    if caused_by("java.lang.OutOfMemoryError"):
        limit = jclass("java.lang.Runtime").getRuntime().maxMemory() // 2**20
        return ResourceError(
            f"{context}Java ran out of memory at {limit} MB. Run fewer jobs at once (--jobs), "
            f"or allow it more, for example with {OPTIONS_VARIABLE}=-Xmx{max(1, round(limit / 512))}g."
        )
    name, message = str(error.getClass().getSimpleName()), " ".join(str(error.getMessage() or "").split())
    text = message if name == "Exception" and message else f"{name}: {message}".removesuffix(": ")
    if kind is FitError and caused_by("java.lang.Error", "java.lang.InterruptedException", "java.io.IOException"):
        kind = ResourceError
    return kind(context + text)
