"""Writing files without losing anything."""

import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wekafusion.errors import InputError

PARTIAL_SUFFIX = ".partial"
_COMPLETE_SUFFIX = ".wekafusion-complete"
# A number or a lone sign, such as the labels -1 and +, is no formula.
_FORMULA = re.compile(r"'*(?![+-][0-9]*\.?[0-9]*\Z)[=+\-@\t\r]")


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
    return "'" + text if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    """The text that `as_cell` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@contextmanager
def filling(folder: Path, part: str) -> Iterator[Path]:
    """Yield an empty folder to write into. If the block succeeds, its files replace that `part` of `folder`.

    Files that an earlier filling of the same part wrote, and this one did not, are removed. No other file is.
    """
    folder.mkdir(parents=True, exist_ok=True)
    finish_filling(folder)
    stage = folder / f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}"
    stage.mkdir()
    try:
        yield stage
        written = sorted(path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file())
        (stage / f".{part}-files").write_text("".join(f"{name}\n" for name in written), encoding="utf-8")
        stage.rename(folder / f".{part}{_COMPLETE_SUFFIX}")
    finally:
        shutil.rmtree(stage, ignore_errors=True)
    finish_filling(folder)


def finish_filling(folder: Path) -> None:
    """Move completely written files into place. If a process died while doing so, the next one carries on."""
    for stage in folder.glob(f".*{_COMPLETE_SUFFIX}"):
        listing = stage / f"{stage.name.removesuffix(_COMPLETE_SUFFIX)}-files"
        if listing.exists():
            names = _listed(listing)
            for name in names:
                if (stage / name).exists():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (stage / name).replace(folder / name)
            for name in _listed(folder / listing.name) - names:
                (folder / name).unlink(missing_ok=True)
            listing.replace(folder / listing.name)
        shutil.rmtree(stage)


def filled(folder: Path) -> set[Path]:
    """The files in `folder` that `filling` wrote."""
    return {folder / name for listing in folder.glob(".*-files") for name in _listed(listing)}


def _listed(listing: Path) -> set[str]:
    names = listing.read_text(encoding="utf-8").splitlines() if listing.is_file() else []
    # A folder may come from someone else, so its list must not reach outside it.
    return {name for name in names if listing.parent.resolve() in (listing.parent / name).resolve().parents}
