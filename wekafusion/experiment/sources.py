"""The data sets of an experiment. All are checked before any fit, but only those in use are kept in memory."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wekafusion.data import Dataset
from wekafusion.data.reading import load_quietly
from wekafusion.errors import InputError, notify
from wekafusion.experiment.design import Design
from wekafusion.learners import resampling_notices

DATA_SUFFIXES = (".arff", ".dat", ".csv", ".tsv", ".xlsx", ".parquet")  # What is taken from a folder, also as .gz.
KEPT_BYTES = 2**24  # Up to this much data stays loaded between the check and the fits.


@dataclass(frozen=True)
class Source:
    name: str
    cells: int
    load: Callable[[], Dataset]


def expand(data: Any) -> Iterator[tuple[str | None, Any]]:
    """Each single source in `data`, with the name that the user gave it, if any."""
    if isinstance(data, Mapping):
        yield from ((str(name), source) for name, source in data.items())
    elif isinstance(data, list | tuple):
        for source in data:
            yield from expand(source)
    elif isinstance(data, str | os.PathLike) and Path(data).is_dir():
        files = [path for path in sorted(Path(data).iterdir()) if _is_data(path)]
        if not files:
            raise InputError(f"The folder {data} holds no data files ({', '.join(DATA_SUFFIXES)}).")
        yield from ((None, path) for path in files)
    else:
        yield None, data


def _is_data(path: Path) -> bool:
    name = path.name.lower().removesuffix(".gz")
    return path.is_file() and name.endswith(DATA_SUFFIXES) and not name.startswith((".", "~$"))


def open_sources(data: Any, design: Design, **reading: Any) -> list[Source]:
    """Read and check every data set, and give each a name of its own."""
    given = list(expand(data))
    if not given:
        raise InputError("There is no data to compare on.")
    sources: dict[str, Source] = {}
    kept = 0
    for wanted, source in given:
        read = load_quietly(source, **reading)
        name = _free_name(wanted or read.name, sources)
        dataset = _for_experiment(read, name, design)
        # Those of a Dataset that the caller loaded have been given already.
        for notice in dataset.notices[len(read.notices) if read is source else 0 :]:
            notify(f"{name}: {notice}")
        design.check_size(len(dataset), name)
        kept += dataset.values.nbytes
        if len(given) == 1 or kept <= KEPT_BYTES:
            loader = _holding(dataset)
        else:
            loader = _rereading(source, name, dataset.digest, design, reading)
        sources[name] = Source(name, dataset.values.size, loader)
    return list(sources.values())


def _free_name(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    if name not in used:
        return name
    free = next(other for number in range(2, len(used) + 2) if (other := f"{name} #{number}") not in used)
    notify(f"Two data sets are called {name!r}. The later one is shown as {free!r}.")
    return free


def _for_experiment(data: Dataset, name: str, design: Design) -> Dataset:
    """The data under its name, without rows of weight zero: a fold of them would have no error at all."""
    notices = []
    counted = data.weights > 0
    if not counted.all():
        notices.append(f"{int((~counted).sum())} rows have weight 0 and are left out.")
        data = replace(
            data, values=data.values[counted], weights=data.weights[counted], kept_rows=data.source_rows[counted]
        )
    metas = dict.fromkeys(method.meta for method in design.methods if method.meta is not None)
    notices += resampling_notices([*design.pool, *design.rivals, *metas], data)
    return replace(data, name=name, notices=(*data.notices, *notices))


def _holding(data: Dataset) -> Callable[[], Dataset]:
    return lambda: data


def _rereading(source: Any, name: str, digest: str, design: Design, reading: dict[str, Any]) -> Callable[[], Dataset]:
    def reread() -> Dataset:
        data = _for_experiment(load_quietly(source, **reading), name, design)
        if data.digest != digest:
            raise InputError(f"{source} changed during the run. Run the command again.")
        return data

    return reread
