"""The results of an experiment: flat tables of per-fold figures, from which everything else is derived."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from wekafusion.errors import InputError, unknown
from wekafusion.experiment import folder as disk
from wekafusion.selection import Selection, select

ProbabilitySources = dict[tuple[str, int], Callable[[], pd.DataFrame]]


@dataclass(eq=False, repr=False)
class Results:
    """`run` is the content of run.json, and `tables` holds each CSV file under its stem."""

    run: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    probability_sources: ProbabilitySources = field(default_factory=dict)

    @classmethod
    def read(cls, folder: str | os.PathLike[str]) -> "Results":
        """Open a result folder. This needs neither Java nor the cache."""
        results = cls(*disk.read(Path(folder)))
        for pair, name in results._probability_files().items():
            if (Path(folder) / name).is_file():
                results.probability_sources[pair] = partial(disk.read_table, Path(folder).absolute() / name)
        return results

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the figures to a folder, from which `read` and `wekafusion report` can take them.

        A report of earlier results in that folder is removed, since it would no longer be true.
        """
        disk.fill(Path(folder), data=self.write, report=lambda _: None)

    def write(self, empty_folder: Path) -> None:
        disk.write(empty_folder, self.run, self.tables)
        for pair, name in self._probability_files().items():
            if pair in self.probability_sources:
                (empty_folder / name).parent.mkdir(exist_ok=True)
                disk.write_table(empty_folder / name, self.probability_sources[pair]())

    @property
    def errors(self) -> pd.DataFrame:
        """A row for each method, learner and rival in each outer fold, with every measure. NaN where it failed."""
        return self.tables["errors"]

    @property
    def inner_errors(self) -> pd.DataFrame:
        """A row for each learner in each outer fold, with a column for each inner fold."""
        return self.tables["inner_errors"]

    @property
    def weights(self) -> pd.DataFrame:
        """A row for each method in each outer fold, with a column for each learner. NaN where it is not a member."""
        return self.tables["weights"]

    @property
    def failures(self) -> pd.DataFrame:
        """A row for each learner that was left out of an outer fold, with the reason."""
        return self.tables["failures"]

    @property
    def settings(self) -> dict[str, Any]:
        return self.run["settings"]

    @property
    def fits(self) -> dict[str, int]:
        """How many fits were run, how many came from the cache, and how many of either failed."""
        return self.run["fits"]

    @property
    def datasets(self) -> list[str]:
        return list(self.run["datasets"])

    @property
    def pairs(self) -> list[tuple[str, int]]:
        """The (data set, repetition) pairs that these results cover."""
        return [(name, number) for name, facts in self.run["datasets"].items() for number in facts["repetitions"]]

    def selection(
        self, test: str = "scott-knott", dataset: str | None = None, repetition: int = 1, fold: int = 1
    ) -> tuple[list[str], Selection]:
        """The learners of one outer fold, and why `test` kept or dropped each of them."""
        table = self.inner_errors
        rows = table[
            (table.dataset == self._dataset(dataset)) & (table.repetition == repetition) & (table.fold == fold)
        ]
        if rows.empty:
            raise InputError(f"These results hold no inner errors for repetition {repetition}, fold {fold}.")
        return list(rows.learner), select(rows.filter(like="inner_").to_numpy(), test, self.settings["alpha"])

    def probabilities(self, method: str, dataset: str | None = None, repetition: int = 1) -> pd.DataFrame:
        """A method's or learner's out-of-fold probabilities in the file's row order, with each row's fold."""
        source = self.probability_sources.get((self._dataset(dataset), repetition))
        if source is None:
            raise InputError(f"These results hold no probabilities for repetition {repetition}. See --probabilities.")
        table = source()
        if method not in set(table.method):
            raise unknown("method or learner", method, table.method.unique())
        return table[table.method == method].drop(columns="method").reset_index(drop=True)

    def _dataset(self, name: str | None) -> str:
        if name is None and len(self.datasets) == 1:
            return self.datasets[0]
        if name is None or name not in self.datasets:
            raise unknown("data set", name, self.datasets)
        return name

    def _probability_files(self) -> dict[tuple[str, int], str]:
        # Data sets go by their number in run.json, since a name may not be fit for a file.
        places = {name: place for place, name in enumerate(self.datasets, 1)}
        return {(name, number): f"probabilities/set{places[name]}-rep{number}.csv" for name, number in self.pairs}
