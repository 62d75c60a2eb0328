"""Critical values for Tukey's and Hsu's tests, by one repeatable quadrature.

Both statistics are a function of independent normal means, divided by an independent s = sqrt(chi2 / dof). Given s and
one of the means z, the others are independent, so each distribution function is a double integral over s and z.
SciPy's multivariate t is a random estimate, and its studentized range takes longer than a small run.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import chdtri, ndtr

from wekafusion.arrays import Floats


@cache
def tukey_q(learners: int, dof: int, alpha: float) -> float:
    """The upper `alpha` point of the studentized range of `learners` means."""
    return _upper_point(lambda z, width: learners * (ndtr(z + width) - ndtr(z)) ** (learners - 1), dof, alpha)


@cache
def hsu_t(learners: int, dof: int, alpha: float) -> float:
    """The upper `alpha` point of the largest of `learners` - 1 t variables with correlation one half."""
    return _upper_point(lambda z, width: ndtr(z + np.sqrt(2) * width) ** (learners - 1), dof, alpha)


def _upper_point(conditional: Callable[[Floats, Floats], Floats], dof: int, alpha: float) -> float:
    # Both integrands are smooth and vanish at the ends, where the trapezoid rule converges fastest.
    z = np.linspace(-8, 8, 65)
    least, most = np.log(chdtri(dof, [1 - 1e-14, 1e-14]) / dof) / 2
    log_s = np.linspace(least, most, 40 + 400 // dof)[:, None]
    s = np.exp(log_s)
    mass = np.exp(dof * (log_s - (s**2 - 1) / 2) - z**2 / 2)
    mass /= mass.sum()

    def too_small(value: float) -> bool:
        return bool((mass * conditional(z, value * s)).sum() < 1 - alpha)

    low, high = 0.0, 8.0
    while too_small(high) and high < 1e9:
        low, high = high, 2 * high
    for _ in range(36):
        middle = (low + high) / 2
        low, high = (middle, high) if too_small(middle) else (low, middle)
    return high
