"""Rerunning a paper, one (data set, repetition) pair after another, into a folder that later runs add to."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wekafusion.data import Dataset, catalogue
from wekafusion.engine import Engine, Job
from wekafusion.errors import InputError, unknown
from wekafusion.experiment import Results
from wekafusion.experiment.collect import Collector
from wekafusion.experiment.folder import check_folder, holds_results
from wekafusion.experiment.repetition import Row

SAVE_SECONDS = 20  # Finished pairs reach the folder at most this often, and when the run ends or is stopped.


@dataclass(frozen=True)
class Paper:
    """A paper's protocol.

    `job(data, repetition)` gives that pair's rows for each table in `columns`. `fits(data, repetition)` is about how
    many fits of each learner that takes, and `cpu_seconds(data, repetition)` about how long.
    """

    name: str
    catalogue_id: str
    repeats: int
    settings: dict[str, Any]
    columns: Mapping[str, list[str]]
    job: Callable[[Dataset, int], Job[Mapping[str, list[Row]]]]
    fits: Callable[[Dataset, int], Mapping[str, int]]
    cpu_seconds: Callable[[Dataset, int], float]


class Replication:
    """The pairs of `paper` that `folder` lacks, among the sets in `only` and the first `repeats` repetitions."""

    def __init__(
        self,
        paper: Paper,
        folder: Path,
        only: Sequence[str] = (),
        repeats: int | None = None,
        data_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        names = catalogue.names(paper.catalogue_id)
        for name in only:
            if name not in names:
                raise unknown(f"data set of {paper.name}", name, names)
        repeats = paper.repeats if repeats is None else repeats
        if not 1 <= repeats <= paper.repeats:
            raise InputError(f"The paper has {paper.repeats} repetitions, so repeats must be 1 to {paper.repeats}.")
        check_folder(folder)
        earlier = Results.read(folder) if holds_results(folder) else None
        if earlier is not None and (earlier.run["kind"], earlier.settings) != (paper.name, paper.settings):
            raise InputError(f"{folder} holds results of another kind or with other settings. Choose another folder.")

        self._paper, self._folder = paper, folder
        self._collector = Collector(paper.name, paper.settings, paper.columns, names, earlier)
        wanted = [(name, number) for number in range(1, repeats + 1) for name in names if not only or name in only]
        known = earlier.run["datasets"] if earlier else {}
        missing = set(wanted) - {
            (name, number)
            for name, facts in known.items()
            for number in set(facts["repetitions"]) - set(facts.get("provisional", ()))
        }
        self.present = len(wanted) - len(missing)
        data = {name: catalogue.load(name, paper.catalogue_id, data_dir) for name in sorted({n for n, _ in missing})}
        for name, facts in known.items():
            if name in data and facts["sha256"] != data[name].digest:
                raise InputError(f"The results in {folder} were made from another version of {name}.")
        # Every set gets repetition 1 before any gets 2. Quick sets go first, so that a stopped run covers many.
        self.pairs = [(data[name], number) for name, number in wanted if (name, number) in missing]
        self.pairs.sort(key=lambda pair: (pair[1], paper.cpu_seconds(*pair)))

    @property
    def cpu_seconds(self) -> float:
        """About how long the missing pairs take if none of their fits is cached."""
        return sum(self._paper.cpu_seconds(*pair) for pair in self.pairs)

    def run(self, engine: Engine) -> Results:
        for data, number in self.pairs:
            fits = self._paper.fits(data, number)
            each = self._paper.cpu_seconds(data, number) / sum(fits.values())
            for learner, count in fits.items():
                engine.costs.plan((data.name, learner), count, each)
        unsaved, due = False, 0.0
        try:
            for data, number, rows in engine.run(self._jobs()):
                self._collector.add(data, number, rows, provisional=data.name in engine.cut_short)
                unsaved = True
                if time.monotonic() >= due:
                    self._collector.results(engine.counts).save(self._folder)
                    unsaved, due = False, time.monotonic() + SAVE_SECONDS
        finally:
            if unsaved:
                self._collector.results(engine.counts).save(self._folder)
        return Results.read(self._folder)

    def _jobs(self) -> Iterator[Job[tuple[Dataset, int, Mapping[str, list[Row]]]]]:
        def job(data: Dataset, number: int) -> Job[tuple[Dataset, int, Mapping[str, list[Row]]]]:
            return data, number, (yield from self._paper.job(data, number))

        return (job(*pair) for pair in self.pairs)
