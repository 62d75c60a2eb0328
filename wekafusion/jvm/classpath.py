"""Where the Java code is and which version it has. Nothing here starts Java."""

import hashlib
import os
import sys
import zipfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from wekafusion.errors import InputError, WekaFusionError

OWN_JAR = Path(__file__).with_name("wekafusion.jar")
VARIABLE = "WEKAFUSION_CLASSPATH"


def java_is_running() -> bool:
    jpype = sys.modules.get("_jpype")
    return jpype is not None and bool(jpype.isStarted())


@cache
def weka_jar() -> Path:
    """The WEKA that python-weka-wrapper3 carries. It is located without importing the wrapper."""
    spec = find_spec("weka")
    if spec is None or spec.origin is None:
        raise WekaFusionError("python-weka-wrapper3 is not installed, or a module of yours named 'weka' hides it.")
    return Path(spec.origin).parent / "lib" / "weka.jar"


def user_entries() -> list[Path]:
    """The user's jars and class folders. A folder, such as an unzipped WEKA package, brings every jar below it."""
    entries = []
    for text in filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)):
        path = _existing(text)
        entries += [path, *sorted(path.rglob("*.jar"))] if path.is_dir() else [path]
    return entries


def entries() -> list[Path]:
    """The whole classpath. The user's entries come last, so they cannot replace a class of WEKA's."""
    bundled = [jar for jar in sorted(weka_jar().parent.glob("*.jar")) if not jar.stem.endswith("-src")]
    return [*bundled, OWN_JAR, *user_entries()]


def add_classpath(*paths: str | os.PathLike[str]) -> None:
    """Put jars, class folders or unzipped WEKA packages on the classpath. Call this before the first fit."""
    known = [text for text in os.environ.get(VARIABLE, "").split(os.pathsep) if text]
    new = [text for text in (str(_existing(path)) for path in paths) if text not in known]
    if new and java_is_running():
        raise InputError("Java is already running, so its classpath is fixed. Add jars before the first fit.")
    # The environment carries the classpath to child processes too.
    os.environ[VARIABLE] = os.pathsep.join(known + new)


def _existing(text: str | os.PathLike[str]) -> Path:
    path = Path(text).expanduser().resolve()
    if not path.exists():
        raise InputError(f"The classpath entry {text} does not exist.")
    return path


@cache
def own_classes() -> dict[str, bytes]:
    """The bytes of each class in our jar, by class name."""
    with zipfile.ZipFile(OWN_JAR) as jar:
        return {name.removesuffix(".class").replace("/", "."): jar.read(name) for name in jar.namelist()}


def own_class_digest(name: str) -> str:
    """A hash of one of our classes with its nested ones. The jar's other classes do not affect it."""
    family = [content for other, content in own_classes().items() if other.partition("$")[0] == name]
    return hashlib.sha256(b"".join(family)).hexdigest()


@cache
def code_digest(entry: Path) -> str:
    """A hash of a jar, or of all the classes in a folder."""
    digest = hashlib.sha256()
    for path in sorted(entry.rglob("*.class")) if entry.is_dir() else [entry]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def weka_version() -> str:
    with zipfile.ZipFile(weka_jar()) as jar:
        return jar.read("weka/core/version.txt").decode().strip().replace("-", ".")
