"""The results of an experiment: flat tables of per-fold figures, from which everything else is derived."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from wekafusion.data.wording import counted
from wekafusion.errors import InputError, unknown
from wekafusion.experiment import folder as disk
from wekafusion.experiment.analysis import Analysis
from wekafusion.experiment.membership import kept
from wekafusion.experiment.verdict import verdict
from wekafusion.experiment.view import MEASURES, View
from wekafusion.fusion.criteria import ERROR, Criterion, find_criterion
from wekafusion.selection import Selection, select
lazy from wekafusion import report

ProbabilitySources = dict[tuple[str, int], Callable[[], pd.DataFrame]]


@dataclass(eq=False, repr=False)
class Results:
    """`run` is the content of run.json, and `tables` holds each CSV file under its stem."""

    run: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    probability_sources: ProbabilitySources = field(default_factory=dict)

    @classmethod
    def read(cls, folder: str | os.PathLike[str]) -> Results:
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
    def criterion(self) -> Criterion:
        """What selection and weights followed, and so what `inner_errors` holds."""
        return find_criterion(self.settings.get("criterion", ERROR.name))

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

    def analysis(self, measure: str = "error", test: str = "corrected", reference: str | None = None) -> Analysis:
        """All tables and tests for a column of `errors`. `test` is "corrected" or "plain".

        `reference` is what the others are tested against: by default stacking, else the first rival, else select-best.
        """
        self._check_comparison()
        return Analysis(self.errors, self.settings, View(measure, test, reference))

    def means(self, measure: str = "error") -> pd.DataFrame:
        """A row for each data set, and a column for each method, learner and rival. NaN where any fold failed."""
        return self.analysis(measure).means

    def significance(
        self, measure: str = "error", test: str = "corrected", reference: str | None = None
    ) -> pd.DataFrame:
        """The t-test of each method, learner and rival against the reference, within each data set."""
        return self.analysis(measure, test, reference).within

    def across_datasets(
        self, measure: str = "error", test: str = "corrected", reference: str | None = None
    ) -> pd.DataFrame:
        """Averages, ranks, wins and losses, and Wilcoxon's test against the reference."""
        return self.analysis(measure, test, reference).across

    def verdict(self, measure: str = "error", test: str = "corrected", reference: str | None = None) -> str:
        """What can be concluded, in plain words."""
        return verdict(self.analysis(measure, test, reference))

    def kept(self) -> pd.DataFrame:
        """The share of outer folds in which each learner was kept, by each test on each data set."""
        self._check_comparison()
        return kept(self.weights, self.errors, self.settings)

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

    def __repr__(self) -> str:
        return f"<Results of {self.run['kind']} on {counted(len(self.datasets), 'data set')}>"

    def _repr_html_(self) -> str:
        return report.results_html(self)

    def __getstate__(self) -> dict[str, Any]:
        # The files behind the probabilities may be gone when the pickle is read.
        held = {pair: partial(pd.DataFrame, source()) for pair, source in self.probability_sources.items()}
        return vars(self) | {"probability_sources": held}

    def _check_comparison(self) -> None:
        """A replication may have tables of another form, and a folder may have been edited."""
        key = ["dataset", "repetition", "fold"]
        needed = {
            "errors": [*key, "method", *MEASURES, "train_rows", "test_rows"],
            "inner_errors": [*key, "learner"],
            "weights": [*key, "method", *self.settings.get("learners", ())],
            "failures": [*key, "learner", "message"],
        }
        settings = ("learners", "methods", "against", "folds", "inner_folds", "repeats", "seed", "alpha", "share_folds")
        missing = [f"the setting {name!r}" for name in settings if name not in self.settings]
        for table, columns in needed.items():
            missing += [f"{name!r} in {table}.csv" for name in columns if name not in self.tables.get(table, ())]
        if missing:
            raise InputError(
                f"These results of {self.run['kind']} cannot be read as a comparison: they lack {missing[0]}."
            )
        if set(self.errors.dataset) != set(self.datasets):
            raise InputError("These results are damaged: errors.csv and run.json name different data sets.")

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
