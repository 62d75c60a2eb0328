"""One measure on one data set, as an array over folds, with failed fits and undefined values told apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekafusion.arrays import Floats, Mask
from wekafusion.errors import InputError

_FOLD_FACTS = ["repetition", "fold", "train_rows", "test_rows"]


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
    if errors[_FOLD_FACTS].isna().any(axis=None):
        raise InputError("errors.csv is damaged: a row lacks its repetition, fold or sizes.")
    entry = pd.Index(entries).get_indexer(pd.Index(errors.method))
    fold_of = errors.groupby(["repetition", "fold"]).ngroup().to_numpy()
    facts, figures = errors[_FOLD_FACTS].to_numpy(), errors[["error", measure]].to_numpy(dtype=np.float64)
    result = {}
    for dataset, rows in errors.groupby("dataset", sort=False).indices.items():
        folds, fold = np.unique(fold_of[rows], return_inverse=True)
        places = entry[rows] * len(folds) + fold
        if not np.array_equal(np.sort(places), np.arange(len(entries) * len(folds))):
            raise InputError(f"errors.csv is damaged: on {dataset} it needs one row for each method in each fold.")
        table = np.asarray(rows)[np.argsort(places)].reshape(len(entries), len(folds))
        failed = np.isnan(figures[table, 0])
        values = np.where(failed, np.nan, figures[table, 1])
        defined = (failed | ~np.isnan(values)).all(axis=0)
        result[str(dataset)] = Scores(values, failed, defined, pd.DataFrame(facts[table[0]], columns=_FOLD_FACTS))
    return result
