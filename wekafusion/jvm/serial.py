"""Java objects as bytes, and back."""

from collections.abc import Callable
from typing import Any

from wekafusion.jvm.runtime import jclass

_GRAPHS = "weka.classifiers.meta.ObjectGraphs"


def to_bytes(*objects: Any) -> bytes:
    """One Java serialisation stream that holds the objects in turn."""
    return bytes(jclass(_GRAPHS).write(jclass("java.lang.Object")[:](objects)))


def from_bytes(content: bytes, allowed: Callable[[str], bool]) -> Any:
    """The stream's first object. `allowed` is asked about each class, by name, before that class is loaded."""
    return jclass(_GRAPHS).read(content, lambda name: allowed(str(name)))
