"""The selection procedures of Tsoumakas, Angelis and Vlahavas (2005), section 3. Equation numbers are the paper's."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri

from wekafusion.arrays import Floats, Mask
from wekafusion.errors import InputError, unknown
from wekafusion.selection.critical import hsu_t, tukey_q

TIE = 1e-12  # Means this close differ only by the order in which their folds were added up.


@dataclass(frozen=True, eq=False)
class Selection:
    """Which learners a test kept, and why. Every array follows the rows of the error matrix.

    `threshold` separates the kept mean errors from the dropped ones. Scott-Knott has no critical difference, so its
    threshold lies midway across its last cut, and is infinite if it made none.
    """

    test: str
    alpha: float
    selected: Mask
    mean_errors: Floats
    threshold: float
    reasons: tuple[str, ...]


Verdict = tuple[Mask, float, list[str]]


def select(errors: ArrayLike, test: str = "scott-knott", alpha: float = 0.05) -> Selection:
    """Find the group of learners whose errors are not significantly above the best. The group is never empty.

    `errors[learner, fold]` holds cross-validation errors. `test` is "tukey", "hsu", "scott-knott" (as the paper
    prints it) or "scott-knott-textbook".
    """
    if test not in TESTS:
        raise unknown("selection test", test, TESTS)
    check_alpha(alpha)
    try:
        matrix = np.asarray(errors, dtype=np.float64)
    except TypeError, ValueError:
        raise InputError("The errors must be a table of numbers, errors[learner, fold].") from None
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(
            f"The errors need a row for each learner and a column for each fold; got shape {matrix.shape}."
        )
    if not np.isfinite(matrix).all():
        raise InputError("The errors hold missing or infinite values. Leave out the learners that failed.")
    if len(matrix) == 1:
        selected, threshold, reasons = np.ones(1, dtype=bool), math.inf, ["kept: the only learner"]
    elif matrix.shape[1] < 2:
        raise InputError("A selection test needs errors from at least two folds.")
    else:
        selected, threshold, reasons = TESTS[test](matrix, alpha)
    return Selection(test, alpha, selected, matrix.mean(axis=1), threshold, tuple(reasons))


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1; got {alpha}.")


def _error_variance(errors: Floats) -> tuple[float, int]:
    """The pooled variance within learners (the square of eq. 3), and its degrees of freedom."""
    learners, folds = errors.shape
    return float(errors.var(axis=1, ddof=1).mean()), learners * (folds - 1)


def _tukey(errors: Floats, alpha: float) -> Verdict:
    """Eq. 5."""
    variance, dof = _error_variance(errors)
    return _within(errors, tukey_q(len(errors), dof, alpha) * math.sqrt(variance / errors.shape[1]))


def _hsu(errors: Floats, alpha: float) -> Verdict:
    """Eq. 7 and 8. For every learner but the best, the best of the others is the best of all."""
    variance, dof = _error_variance(errors)
    return _within(errors, hsu_t(len(errors), dof, alpha) * math.sqrt(2 * variance / errors.shape[1]))


def _within(errors: Floats, margin: float) -> Verdict:
    means = errors.mean(axis=1)
    gaps = means - means.min()
    selected = (gaps < margin) | (gaps <= TIE)
    reasons = [
        "kept: the lowest error"
        if gap <= TIE
        else f"kept: {gap:.4f} above the best, within the critical difference {margin:.4f}"
        if kept
        else f"dropped: {gap:.4f} above the best, beyond the critical difference {margin:.4f}"
        for gap, kept in zip(gaps, selected, strict=True)
    ]
    return selected, float(means.min() + margin), reasons


def _printed_scale(group: Floats, _all: Floats) -> tuple[float, float]:
    """Eq. 14: the total variance of the group's fold errors, with degrees of freedom from the number of folds."""
    return float(group.var()), round(group.shape[1] / (math.pi - 2))


def _textbook_scale(group: Floats, errors: Floats) -> tuple[float, float]:
    """Scott and Knott (1974): the variance of the group's means, pooled with the error variance."""
    size, folds = group.shape
    variance, dof = _error_variance(errors)
    return (folds * size * float(group.mean(axis=1).var()) + dof * variance) / (size + dof), size / (math.pi - 2)


def _scott_knott(scale: Callable[[Floats, Floats], tuple[float, float]], errors: Floats, alpha: float) -> Verdict:
    """Eq. 10 to 15: cut the sorted means where the two sides differ most, and keep cutting the better side."""
    means = errors.mean(axis=1)
    group = np.argsort(means, kind="stable")
    reasons = [""] * len(errors)
    threshold = math.inf
    verdict = "kept: the best group has no differences left"
    while means[group[-1]] - means[group[0]] > TIE:
        size = len(group)
        left = np.arange(1, size)
        between = (
            errors.shape[1] * np.cumsum(means[group] - means[group].mean())[:-1] ** 2 * size / (left * (size - left))
        )
        variance, dof = scale(errors[group], errors)
        statistic = math.pi / (2 * (math.pi - 2)) * between.max() / variance
        critical = chdtri(dof, alpha)
        if statistic <= critical:
            verdict = f"kept: the best {size} form one group (lambda {statistic:.2f} <= {critical:.2f})"
            break
        cut = int(np.argmax(between >= between.max() * (1 - 1e-9))) + 1
        for learner in group[cut:]:
            reasons[learner] = f"dropped: cut off from the best {cut} (lambda {statistic:.2f} > {critical:.2f})"
        threshold = float(means[group[cut - 1 : cut + 1]].mean())
        group = group[:cut]
    return np.isin(np.arange(len(errors)), group), threshold, [reason or verdict for reason in reasons]


TESTS: dict[str, Callable[[Floats, float], Verdict]] = {
    "tukey": _tukey,
    "hsu": _hsu,
    "scott-knott": partial(_scott_knott, _printed_scale),
    "scott-knott-textbook": partial(_scott_knott, _textbook_scale),
}
