"""Every named method."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.errors import unknown
from wekafusion.fusion.greedy import greedy_counts
from wekafusion.fusion.log_pool import LogPool, fit_log_pool
from wekafusion.fusion.rules import RULES, apply_rule
from wekafusion.learners import SEQUENTIAL_NAMES, STACKING_META
from wekafusion.methods.evidence import Evidence
from wekafusion.methods.method import Method
from wekafusion.selection import TESTS
from wekafusion.selection.procedures import TIE


def _accuracy(evidence: Evidence) -> Floats:
    return evidence.criterion.merit(evidence.fold_errors.mean(axis=1))


def _cawpe(evidence: Evidence) -> Floats:
    """Large, Lines and Bagnall (2019)."""
    return _accuracy(evidence) ** 4


def _best(evidence: Evidence) -> Floats:
    """All weight on the most accurate learner. A tie goes to the earlier one."""
    accuracy = _accuracy(evidence)
    return np.eye(len(accuracy))[np.argmax(accuracy >= accuracy.max() - TIE)]


def _greedy(evidence: Evidence) -> Floats:
    return greedy_counts(evidence.probabilities, evidence.labels, evidence.row_weights, evidence.criterion.decisions)


def _auto(evidence: Evidence) -> tuple[Floats, LogPool]:
    return fit_log_pool(evidence.probabilities, evidence.labels, evidence.weights, evidence.criterion.balanced)


def _fixed(rule: str, probabilities: Floats, _weights: Floats) -> Floats:
    return apply_rule(rule, probabilities)


SEQUENTIAL = "sequential-"  # Followed by the name of the final learner.
SCHEMES = {name: SEQUENTIAL + name.lower() for name in SEQUENTIAL_NAMES}

METHODS = {
    method.name: method
    for method in [
        Method("select-best", weigh=_best),
        Method("vote"),
        *(Method(f"vote-{test}", test) for test in TESTS),
        Method("weighted-vote", weigh=_accuracy),
        *(Method(f"weighted-vote-{test}", test, _accuracy) for test in TESTS),
        Method("stacking", meta=STACKING_META),
        Method("cawpe", weigh=_cawpe),
        Method("greedy", weigh=_greedy),
        Method("auto", learn=_auto),
        *(Method(rule, rule=partial(_fixed, rule)) for rule in RULES),
        *(Method(scheme, final=name) for name, scheme in SCHEMES.items()),
    ]
}

_PAPER_GROUPS = ("", "-tukey", "-hsu", "-scott-knott")
PAPER_METHODS = (
    "select-best",
    *(f"{vote}{group}" for vote in ("vote", "weighted-vote") for group in _PAPER_GROUPS),
    "stacking",
)
DEFAULT_METHODS = (*PAPER_METHODS, "cawpe", "greedy")


def find_methods(names: str | Iterable[str] | None) -> tuple[Method, ...]:
    """The methods with these names, given as a list or joined by commas. None gives the default ones."""
    if names is None:
        names = DEFAULT_METHODS
    wanted = [name.strip() for name in names.split(",") if name.strip()] if isinstance(names, str) else list(names)
    return tuple(map(_find, dict.fromkeys(wanted)))


def _find(name: str) -> Method:
    if name in METHODS:
        return METHODS[name]
    if isinstance(name, str) and name.startswith(SEQUENTIAL) and name != SEQUENTIAL:
        return Method(name, final=name.removeprefix(SEQUENTIAL))
    raise unknown("method", name, METHODS)
