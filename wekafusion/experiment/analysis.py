"""The tables and tests of a comparison, for one View. An entry is a method, a learner of the pool or a rival.

An entry that failed in any fold of a data set has no mean there that could be compared, so it is not tested or ranked.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekafusion.errors import unknown
from wekafusion.experiment import significance
from wekafusion.experiment.scores import Scores, scores
from wekafusion.experiment.view import MEASURES, View

BETTER, WORSE, UNDECIDED, REFERENCE, UNTESTED = "better", "worse", "not significant", "reference", "not tested"


class Analysis:
    """`errors` and `settings` are those of Results."""

    def __init__(self, errors: pd.DataFrame, settings: Mapping[str, Any], view: View) -> None:
        self.view = view
        self.measure = MEASURES[view.measure]
        self.alpha: float = settings["alpha"]
        groups = {"method": settings["methods"], "learner": settings["learners"], "rival": settings["against"]}
        self.roles = {name: role for role, names in groups.items() for name in names}
        self.entries = list(self.roles)
        self.scores = scores(errors, self.entries, view.measure)
        if view.reference is not None and view.reference not in self.roles:
            raise unknown("reference", view.reference, self.entries)
        self.reference = view.reference or self._default_reference([*settings["against"]])
        self._sign = -1 if self.measure.higher_is_better else 1

    def _default_reference(self, rivals: list[str]) -> str:
        """Stacking, else a rival, else select-best, else the first entry. No measure has a say in this choice.

        One that failed on most data sets is passed over.
        """
        whole = np.sum([~each.failed.any(axis=1) for each in self.scores.values()], axis=0)
        usable = [name for name, count in zip(self.entries, whole, strict=True) if count >= whole.max() / 2]
        return next(name for name in ("stacking", *rivals, "select-best", *usable) if name in usable)

    @cached_property
    def means(self) -> pd.DataFrame:
        """A row for each data set and a column for each entry. NaN where the entry failed in any fold."""
        rows = [pd.DataFrame(each.comparable).mean(axis=1).to_numpy() for each in self.scores.values()]
        return pd.DataFrame(rows, pd.Index(self.scores, name="dataset"), pd.Index(self.entries, name="method"))

    def best(self, values: pd.Series) -> list[str]:
        """The entries that share the best of `values`."""
        ranks = significance.ranks(self._sign * values)
        return list(values.index[ranks == pd.Series(ranks).min()])

    @cached_property
    def within(self) -> pd.DataFrame:
        """A row for each entry on each data set, with its t-test against the reference.

        `mean` and `sd` cover `folds` folds, which are fewer than the others' where `failed` is not 0. `low` and `high`
        bound the difference from the reference, without Holm's correction. `outcome` follows `p_holm`.
        """
        return pd.concat([self._within(*item) for item in self.scores.items()], ignore_index=True)

    def _within(self, dataset: str, each: Scores) -> pd.DataFrame:
        is_reference = np.array(self.entries) == self.reference
        values = each.comparable
        ratio = each.test_to_train if self.view.test == "corrected" else 0.0
        test = significance.paired_t(np.where(is_reference[:, None], np.nan, values), values[is_reference], ratio)
        adjusted, margin = significance.holm(test.p), test.margin(self.alpha)
        answered = pd.DataFrame(each.values[:, each.defined])
        return pd.DataFrame(
            {
                "dataset": dataset,
                "method": self.entries,
                "mean": answered.mean(axis=1),
                "sd": answered.std(axis=1),
                "folds": answered.count(axis=1),
                "failed": each.failed.sum(axis=1),
                "difference": test.difference,
                "low": test.difference - margin,
                "high": test.difference + margin,
                "p": test.p,
                "p_holm": adjusted,
                "outcome": self._outcomes(self._sign * test.difference, adjusted),
            }
        )

    def _outcomes(self, excess: Any, adjusted: Any) -> np.ndarray:
        """`excess` is negative where an entry does better than the reference."""
        cases = [np.array(self.entries) == self.reference, np.isnan(adjusted), adjusted > self.alpha, excess < 0]
        return np.select(cases, [REFERENCE, UNTESTED, UNDECIDED, BETTER], WORSE)

    @cached_property
    def complete(self) -> pd.DataFrame:
        """The part of `means` that is averaged and ranked: the reference's data sets, and the entries with them all."""
        means = self.means[self.means[self.reference].notna()]
        return means.dropna(axis=1) if len(means) else means.iloc[:, :0]

    @cached_property
    def across(self) -> pd.DataFrame:
        """A row for each entry, over all data sets.

        `mean`, `rank` and, for error, `geometric_mean` come from `complete`. The rest sets the entry against the
        reference on the `datasets` that both have: `wins`, `ties` and `losses` by their means, the significant ones by
        the t-tests, and `p` by Wilcoxon's test.
        """
        table = pd.DataFrame(index=self.means.columns)
        complete = self.complete
        if self.view.measure == "error":
            table["geometric_mean"] = complete.apply(significance.geometric_mean, result_type="reduce")
        table["mean"] = complete.mean()
        table["rank"] = pd.DataFrame(significance.ranks(self._sign * complete), columns=complete.columns).mean()

        excess = self._sign * self.means.sub(self.means[self.reference], axis=0)
        table["datasets"] = excess.count()
        pairs = [excess[name].dropna() for name in self.entries]
        table[["wins", "ties", "losses"]] = [significance.wins_ties_losses(pair, 0) for pair in pairs]
        for column, outcome in {"significant_wins": BETTER, "significant_losses": WORSE}.items():
            table[column] = (self.within.outcome == outcome).groupby(self.within.method).sum()
        tested = (table.datasets > 1) & (table.index != self.reference)
        table["p"] = np.where(tested, [significance.wilcoxon(pair) for pair in pairs], np.nan)
        table["p_holm"] = significance.holm(table.p)
        lean = np.array([significance.signed_ranks(pair).sum() for pair in pairs])
        table["outcome"] = self._outcomes(lean, table.p_holm.to_numpy())
        return table

    @property
    def average(self) -> str:
        """The column of `across` that sums an entry up."""
        return "geometric_mean" if self.view.measure == "error" else "mean"

    @cached_property
    def friedman(self) -> significance.Friedman | None:
        """The test on the columns of `complete`. It needs two data sets and three entries."""
        datasets, entries = self.complete.shape
        return significance.friedman(self._sign * self.complete, self.alpha) if datasets > 1 and entries > 2 else None
