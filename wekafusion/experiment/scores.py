"""One measure on one data set, as an array over folds, with failed fits and undefined values told apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekafusion.arrays import Floats, Mask
from wekafusion.errors import InputError


@dataclass(frozen=True, eq=False)
class Scores:
    """`values[entry, fold]` is NaN where the entry `failed`. `folds` has each fold's numbers and sizes.

    A fold is not `defined` if the measure has no value there for an entry that did answer, such as AUC on rows of one
    class. It is then left out for all entries, so that they are still compared on the same folds.
    """

    values: Floats
    failed: Mask
    defined: Mask
    folds: pd.DataFrame

    @property
    def comparable(self) -> Floats:
        """The values in the defined folds. An entry that failed in any fold is NaN in all."""
        return np.where(self.failed.any(axis=1, keepdims=True), np.nan, self.values)[:, self.defined]

    @property
    def test_to_train(self) -> float:
        return float(self.folds.test_rows.sum() / self.folds.train_rows.sum())


def scores(errors: pd.DataFrame, entries: Sequence[str], measure: str) -> dict[str, Scores]:
    """The Scores of each data set in the table `errors`."""
    result = {}
    for dataset, rows in errors.groupby("dataset", sort=False):
        fold = rows.groupby(["repetition", "fold"]).ngroup().to_numpy()
        entry = pd.Index(entries).get_indexer(pd.Index(rows.method))
        shape = len(entries), fold.max() + 1
        places = entry * shape[1] + fold
        if not np.array_equal(np.sort(places), np.arange(shape[0] * shape[1])):
            raise InputError(f"errors.csv is damaged: on {dataset} it lacks one row for each method in each fold.")
        rows = rows.iloc[np.argsort(places)]
        failed = rows.error.isna().to_numpy().reshape(shape)
        values = np.where(failed, np.nan, rows[measure].to_numpy(dtype=np.float64).reshape(shape))
        folds = rows[["repetition", "fold", "train_rows", "test_rows"]].head(shape[1])
        result[str(dataset)] = Scores(values, failed, (failed | ~np.isnan(values)).all(axis=0), folds)
    return result
