"""Writing files without losing anything."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wekafusion.errors import InputError

PARTIAL_SUFFIX = ".partial"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write to. It takes the place of `path` in one step, and only if the block succeeds."""
    scratch = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        yield scratch
        scratch.replace(path)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise


def check_output(output: Path, inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
    """Refuse, before any work, an output file that cannot be written or that is one of the inputs."""
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: the folder {output.parent} does not exist.")
    if output.exists() and any(Path(source).exists() and output.samefile(source) for source in inputs):
        raise InputError(f"{output} is an input of this command and would be overwritten. Name another file.")


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula: it gets a leading apostrophe. `from_cell` undoes this."""
    return "'" + text if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def from_cell(cell: str) -> str:
    """The text that `as_cell` was given."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(_FORMULA_STARTS) else cell
