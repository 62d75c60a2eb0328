"""Scales on which learners silently fall to chance, and the powers of ten that cure them.

J48 and PART never split between values less than 1e-5 apart. KStar fails on dates in milliseconds. A column's spread
is that of the middle 90% of its distinct values, so that a stray -999 does not hide its scale.
"""

import math

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.data import limits
from wekafusion.data.dataset import LARGEST_SCALE

TINY_SPREAD = 1e-3
SMALL_SPREAD = 0.1  # Below this, a column is still tiny if its values crowd together.
_SMALLEST_SPLIT = 1e-5
_ROUNDING = 1e-12  # A relative spread below this is rounding error, which must not be magnified.


def for_numbers(values: Floats) -> int:
    """The power that brings a tiny column's spread to between 1 and 10, and 0 for any other column."""
    distinct = np.unique(values)
    if len(distinct) < 2:
        return 0
    middle = _middle(distinct)
    spread = middle[-1] - middle[0]
    if not _ROUNDING * abs(middle[0]) < spread < SMALL_SPREAD:
        return 0
    if spread >= TINY_SPREAD and np.mean(np.diff(middle) > _SMALLEST_SPLIT) >= 0.1:
        return 0
    headroom = math.log10(limits.MAGNITUDE) - math.log10(np.abs(distinct).max())
    return min(-math.floor(math.log10(spread)), math.floor(headroom), LARGEST_SCALE)


def for_dates(milliseconds: Floats) -> int:
    """The power that brings the spread of dates to between 1 and 10."""
    middle = _middle(np.unique(milliseconds))
    return -math.floor(math.log10(middle[-1] - middle[0])) if len(middle) > 1 else 0


def _middle(distinct: Floats) -> Floats:
    tail = len(distinct) // 20
    return distinct[tail : len(distinct) - tail]
