"""An estimator's `cv` as folds."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, check_cv

from wekafusion.errors import InputError
from wekafusion.estimators.inputs import Training
from wekafusion.folds import InnerFold, OuterFold, Split, nest


def plan_folds(cv: Any, training: Training) -> OuterFold:
    """All rows with their inner folds. A number gives the folds of WEKA's Stacking, as in `compare`.

    If there are groups, a number gives stratified folds that keep each group together.
    """
    whole = training.whole
    if isinstance(cv, Integral):
        if int(cv) < 2:
            raise InputError(f"cv must be 2 or more; got {cv}.")
        if len(whole.train) < int(cv):
            raise InputError(
                f"There are fewer rows (n_samples={len(whole.train)}) than the {cv} folds. Use fewer folds."
            )
        if training.groups is None:
            return nest(training.data.labels, whole, int(cv))
        cv = StratifiedGroupKFold(int(cv))
    inner = tuple(InnerFold(split) for split in _splits(cv, training) if len(split.test))
    if not inner:
        raise InputError("cv gave no fold with rows to test on.")
    return OuterFold(whole, inner, whole)


def require_single_tests(fold: OuterFold, method: str) -> None:
    """Refuse folds that test a row twice, for a method that learns from one out-of-fold answer a row."""
    rows = np.concatenate([inner.rows for inner in fold.inner])
    if len(np.unique(rows)) < len(rows):
        raise InputError(
            f"{method} cannot use this cv: it learns from one out-of-fold answer a row, and these folds test some rows "
            "more than once. Use folds that do not repeat, or a voting method."
        )


def _splits(cv: Any, training: Training) -> list[Split]:
    labels, rows = training.data.labels, np.arange(len(training.data))
    if cv is None or isinstance(cv, str):
        raise InputError(f"cv must be a number of folds, a splitter or a list of (train, test) rows; got {cv!r}.")
    try:
        pairs = check_cv(cv, labels, classifier=True).split(training.X, labels, training.groups)
        splits = [Split(training.counted(rows[train]), training.counted(rows[test])) for train, test in pairs]
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(f"cv cannot split these rows: {error}") from error
    for number, split in enumerate(splits, 1):
        if not len(split.train) or np.isin(split.test, split.train).any():
            raise InputError(f"Fold {number} of cv must have rows to train on, and none of them among its test rows.")
    return splits
