"""Tests and summaries for comparing classifiers: arrays in, numbers out. Lower values are better throughout.

The tests across data sets follow Demšar (2006), "Statistical comparisons of classifiers over multiple data sets".
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc, stdtr, stdtrit

from wekafusion.arrays import Floats
from wekafusion.selection.critical import tukey_q
from wekafusion.selection.procedures import TIE

ERROR_FLOOR = 0.002  # In a geometric mean, one error of zero would outweigh every other data set.
_INFINITE_DOF = 10**7


@dataclass(frozen=True, eq=False)
class PairedTest:
    """The mean of first - second, and its two-sided p-value. Each array has one entry for each comparison."""

    difference: Floats
    standard_error: Floats
    dof: int
    p: Floats

    def margin(self, alpha: float) -> Floats:
        """Half the width of the difference's 1 - alpha confidence interval."""
        return stdtrit(self.dof, 1 - alpha / 2) * self.standard_error


def paired_t(first: ArrayLike, second: ArrayLike, test_to_train: float = 0.0) -> PairedTest:
    """The paired t-test along the last axis, which runs over folds. A comparison with a NaN gives NaN.

    With `test_to_train`, the ratio of test rows to training rows, it is the corrected resampled t-test of Nadeau and
    Bengio (2003). As in WEKA, differences that are all 0 give p = 1, and all equal to anything else p = 0.
    """
    differences = _differences(first, second)
    folds = differences.shape[-1]
    if folds < 2:
        nothing = np.full(differences.shape[:-1], np.nan)
        return PairedTest(differences[..., 0] if folds else nothing, nothing, 0, nothing)
    mean = _differences(differences.mean(axis=-1), 0)
    error = np.sqrt((1 / folds + test_to_train) * differences.var(axis=-1, ddof=1))
    with np.errstate(divide="ignore", invalid="ignore"):
        p = np.where(mean == 0, 1.0, 2 * stdtr(folds - 1, -np.abs(mean) / error))
    return PairedTest(mean, error, folds - 1, p)


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjusted p-values, in the order given. A NaN stays, and does not count as a comparison."""
    p = np.asarray(p_values, dtype=np.float64)
    count = int(np.count_nonzero(~np.isnan(p)))
    order = np.argsort(p)[:count]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(count, 0, -1)), 1.0)
    return adjusted


def wilcoxon(first: ArrayLike, second: ArrayLike = 0.0) -> float:
    """The two-sided p-value of the signed-rank test. Equal pairs are left out; a NaN, or no pair at all, gives NaN.

    It is exact, with tied ranks too. There SciPy either approximates or tries every pattern of signs, one by one.
    """
    differences = _differences(first, second)
    if not len(differences) or np.isnan(differences).any():
        return math.nan
    doubled = np.rint(2 * signed_ranks(differences)).astype(np.int64)
    smaller = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    chances = np.zeros(smaller + 1)  # Of each rank sum up to the observed one, if every sign is a coin's toss.
    chances[0] = 1
    for rank in np.abs(doubled):
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return min(2 * float(chances.sum()), 1.0)


def signed_ranks(differences: ArrayLike) -> Floats:
    """The rank in size of each difference that is not zero, with its sign. Their sum says which side is ahead."""
    values = _differences(differences, 0)
    values = values[values != 0]
    return np.sign(values) * ranks(np.abs(values))


@dataclass(frozen=True, eq=False)
class Friedman:
    """Friedman's chi-squared test, corrected for ties, and Nemenyi's critical difference between two mean ranks."""

    mean_ranks: Floats
    statistic: float
    p: float
    critical_difference: float


def friedman(values: ArrayLike, alpha: float = 0.05) -> Friedman:
    """Do the methods' ranks differ? `values[data set, method]` needs at least two of each."""
    table = ranks(values)
    datasets, methods = table.shape
    centred = table - (methods + 1) / 2
    spread = float((centred**2).sum())
    statistic = (methods - 1) * float((centred.sum(axis=0) ** 2).sum()) / spread if spread else 0.0
    critical = tukey_q(methods, _INFINITE_DOF, alpha) * math.sqrt(methods * (methods + 1) / (12 * datasets))
    return Friedman(table.mean(axis=0), statistic, float(chdtrc(methods - 1, statistic)), critical)


def ranks(values: ArrayLike) -> Floats:
    """Ranks along the last axis, from 1 for the lowest. Values equal but for rounding share their mean rank."""
    array = np.asarray(values, dtype=np.float64)
    rows = np.atleast_2d(array)
    order = np.argsort(rows, axis=1)
    steps = np.diff(np.take_along_axis(rows, order, axis=1), axis=1, prepend=-np.inf) > TIE
    levels = np.take_along_axis(steps.cumsum(axis=1), np.argsort(order, axis=1), axis=1)
    return pd.DataFrame(np.where(np.isnan(rows), np.nan, levels)).rank(axis=1).to_numpy().reshape(array.shape)


def geometric_mean(errors: ArrayLike, floor: float = ERROR_FLOOR) -> Floats:
    """The geometric mean along the first axis, which runs over data sets. Errors below `floor` count as `floor`."""
    return np.exp(np.log(np.maximum(np.asarray(errors, dtype=np.float64), floor)).mean(axis=0))


def wins_ties_losses(first: ArrayLike, second: ArrayLike) -> tuple[int, int, int]:
    """How often `first` is below, equal to and above `second`. A pair with a NaN is none of these."""
    differences = _differences(first, second)
    return int((differences < 0).sum()), int((differences == 0).sum()), int((differences > 0).sum())


def _differences(first: ArrayLike, second: ArrayLike) -> Floats:
    differences = np.asarray(first, dtype=np.float64) - np.asarray(second, dtype=np.float64)
    return np.where(np.abs(differences) <= TIE, 0.0, differences)
