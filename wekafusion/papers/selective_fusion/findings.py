"""The paper's tables, computed from a replication's results. Each data set counts once, however many repetitions."""

from functools import cached_property

import numpy as np
import pandas as pd

from wekafusion.arrays import Floats
from wekafusion.errors import FitError
from wekafusion.experiment import Results, significance
from wekafusion.experiment.scores import scores
from wekafusion.methods import METHODS, PAPER_METHODS
from wekafusion.papers.selective_fusion import published

SELECTIVE = tuple(name for name in PAPER_METHODS if METHODS[name].test is not None)
STANDARD = tuple(name for name in PAPER_METHODS if name not in SELECTIVE)
SF = "selective fusion"  # In Figure 1, the mean of the six selective methods.


class Findings:
    """They cover the data sets on which every method answered in every fold."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.errors = results.means("error").dropna(subset=results.settings["methods"])
        if self.errors.empty:
            raise FitError("On every data set, some method failed. failures.csv in the result folder says why.")
        self.seconds = results.means("cpu_seconds").loc[self.errors.index, list(PAPER_METHODS)]
        sizes = results.means("members").loc[self.errors.index]
        self.group_sizes = pd.DataFrame({test: sizes[f"vote-{test}"] for test in published.GROUP_SIZES})

    @cached_property
    def wins(self) -> Floats:
        """wins[data set, i, j]: the share of repetitions in which method i beat j by the plain paired t-test."""
        errors, settings = self.results.errors, self.results.settings
        shares = []
        errors = errors[errors.method.isin(PAPER_METHODS) & errors.dataset.isin(self.errors.index)]
        for each in scores(errors, PAPER_METHODS, "error").values():
            folds = each.values.reshape(len(PAPER_METHODS), -1, settings["folds"])
            test = significance.paired_t(folds[:, None], folds[None, :])
            shares.append(((test.p < settings["alpha"]) & (test.difference < 0)).mean(axis=2))
        return np.array(shares)

    @cached_property
    def by_pool_size(self) -> pd.DataFrame:
        """The mean error on each data set, with a column for each (method, pool size)."""
        table = self.results.tables["pool_sizes"]
        means = table.groupby(["dataset", "pool_size"])[list(PAPER_METHODS)].mean()
        return pd.DataFrame(means.unstack("pool_size")).loc[self.errors.index]

    def curves(self, samples: np.ndarray) -> dict[str, pd.DataFrame]:
        """Figure 1 for each sample of data sets: a method's geometric mean error[sample, pool size]."""
        curves = {}
        for name in PAPER_METHODS:
            errors = self.by_pool_size[name]
            curves[name] = pd.DataFrame(
                significance.geometric_mean(errors.to_numpy()[samples.T]), columns=errors.columns
            )
        return curves | {SF: sum((curves[name] for name in SELECTIVE[1:]), curves[SELECTIVE[0]]) / len(SELECTIVE)}

    @property
    def figure_1(self) -> pd.DataFrame:
        """A row for each pool size, and a column for each standard method and for Selective Fusion."""
        curves = self.curves(np.arange(len(self.errors))[None])
        return pd.DataFrame({name: curves[name].iloc[0] for name in (*STANDARD, SF)})

    @property
    def against_published(self) -> pd.Series:
        """Our error of `weighted-vote` minus the published one, on each data set."""
        return self.errors["weighted-vote"] - pd.Series(published.WEIGHTED_VOTE)[self.errors.index]
