"""Who is in the group and why: the method's decision, with the expert's hand on it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekafusion.arrays import Floats
from wekafusion.errors import FitError, InputError, unknown
from wekafusion.fusion.criteria import ERROR, Criterion
from wekafusion.learners import Learner
from wekafusion.methods import Method, PoolRun, Rule

Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Hand:
    """The names of the learners that the user wants in the group, and out of it."""

    include: frozenset[str]
    exclude: frozenset[str]

    @classmethod
    def of(cls, pool: Sequence[Learner], include: Names, exclude: Names) -> Hand:
        names = [learner.name for learner in pool]
        hand = cls(_find(include, names), _find(exclude, names))
        if both := hand.include & hand.exclude:
            raise InputError(f"{', '.join(sorted(both))} cannot be both included and excluded.")
        if hand.exclude == set(names):
            raise InputError("Every learner is excluded. Leave at least one.")
        return hand


def _find(wanted: Names, names: list[str]) -> frozenset[str]:
    """Names in any case, given one by one or joined by commas."""
    if wanted is None:
        return frozenset()
    spellings = {name.lower(): name for name in names}
    found = set()
    for text in map(str, wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]):
        for name in [text] if text in names else filter(None, map(str.strip, text.split(","))):
            if name.lower() not in spellings:
                raise unknown("learner", name, names)
            found.add(name if name in names else spellings[name.lower()])
    return frozenset(found)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """An entry for each learner of the pool. A learner that failed has NaN for its errors.

    `threshold` parts the mean errors that the test kept from those it dropped. It is infinite if nothing was cut.
    """

    names: tuple[str, ...]
    descriptions: tuple[str, ...]
    fold_errors: Floats
    weights: Floats
    reasons: tuple[str, ...]
    test: str | None
    alpha: float
    threshold: float
    criterion: Criterion

    def table(self) -> pd.DataFrame:
        errors = self.fold_errors.mean(axis=1) if self.fold_errors.size else np.nan
        return pd.DataFrame(
            {
                "learner": self.names,
                "error": errors,
                "selected": self.weights > 0,
                "weight": self.weights,
                "verdict": self.reasons,
                "description": self.descriptions,
            }
        )

    def facts(self) -> dict[str, str]:
        folds = self.fold_errors.shape[1]
        facts = {"Members": f"{np.count_nonzero(self.weights)} of {len(self.names)} learners"}
        if folds and self.criterion != ERROR:
            facts["Criterion"] = f"{self.criterion.label}, which is what the errors here measure"
        if folds:
            facts["Errors"] = f"means over {folds} folds of the training rows; they chose the members, so they flatter"
        if self.test is not None:
            facts["Test"] = f"{self.test}, alpha {self.alpha:g}"
            cut = math.isfinite(self.threshold)
            facts["Threshold"] = f"an error of {self.threshold:.4f}" if cut else "none, as the test made no cut"
        return facts


def judge(method: Method, alpha: float, hand: Hand, pool: Sequence[Learner], run: PoolRun) -> tuple[Verdicts, Rule]:
    """The test sees every learner that worked, so a verdict does not shift when another learner is excluded.

    Only if that leaves the group empty is the test run again, on the learners that are not excluded.
    """
    worked = [learner.name for learner in run.learners]
    included, allowed = np.isin(worked, list(hand.include)), ~np.isin(worked, list(hand.exclude))
    failures = [f"{name} failed: {reason}" for name, reason in run.failures.items()]
    if not allowed.any():
        raise FitError("\n".join(["Every learner failed." if not worked else "No learner is left.", *failures]))
    if hand.include & run.failures.keys():
        raise FitError("\n".join(["A learner that was to be included has no model.", *failures]))

    combination = method.combine(run.evidence, alpha)
    selection, tested = combination.selection, worked
    if selection is not None and not (selection.selected & allowed | included).any():
        selection, tested = method.combine(run.evidence.of(allowed), alpha).selection, list(np.array(worked)[allowed])
    said = {} if selection is None else dict(zip(tested, selection.reasons, strict=True))
    chosen = allowed if selection is None else np.isin(worked, np.array(tested)[selection.selected]) & allowed
    if hand.include or hand.exclude:
        combination = method.among(run.evidence, chosen | included)
    weights = dict(zip(worked, combination.weights.tolist(), strict=True))
    if ignored := sorted(name for name in hand.include if weights[name] == 0):
        raise InputError(
            f"{method.name} gives {', '.join(ignored)} no weight, so including it would change nothing. "
            "Choose a voting method, or exclude other learners."
        )

    def reason(name: str) -> str:
        if name in run.failures:
            return f"failed: {run.failures[name]}"
        if name in hand.include | hand.exclude:
            by_hand = "included by hand" if name in hand.include else "excluded by hand"
            return f"{by_hand} (the test: {said[name]})" if name in said else by_hand
        if weights[name] == 0 and not said.get(name, "").startswith("dropped"):
            return f"dropped: {method.name} gives it no weight"
        return said.get(name, "kept")

    names = tuple(learner.name for learner in pool)
    fold_errors = np.full((len(pool), len(run.evidence.bounds) - 1), np.nan)
    fold_errors[np.isin(names, worked)] = run.evidence.fold_errors
    verdicts = Verdicts(
        names,
        tuple(learner.description for learner in pool),
        fold_errors,
        np.array([weights.get(name, 0.0) for name in names]),
        tuple(map(reason, names)),
        method.test,
        float(alpha),
        math.inf if selection is None else selection.threshold,
        run.evidence.criterion,
    )
    return verdicts, combination.rule
