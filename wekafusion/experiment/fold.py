"""One outer fold: its fits, and every method's predictions derived from them. Nothing here reads a test label."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.data import Dataset
from wekafusion.engine import Fit, Job, Outcome
from wekafusion.experiment.design import Design
from wekafusion.folds import OuterFold, Split
from wekafusion.methods import Method, PoolRun, meta_problem, run_pool
from wekafusion.methods.sequential import run_sequential


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a method, learner or rival says of an outer test fold.

    `seconds` is the CPU time of the fits that it would need if it were run alone. `weights` names a method's members.
    A sequential method also gives its `steps`, tried and kept, and the members that it `left_out` for failing.
    """

    name: str
    probabilities: Floats | None = None
    seconds: float = np.nan
    weights: dict[str, float] | None = None
    failure: str | None = None
    steps: tuple[int, int] | None = None
    left_out: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, outcome: Outcome) -> Prediction:
        return cls(name, outcome.probabilities, outcome.seconds, failure=outcome.failure)

    @property
    def members(self) -> int:
        return 0 if self.probabilities is None else 1 if self.weights is None else len(self.weights)


@dataclass(frozen=True, eq=False)
class FoldRun:
    """The predictions of the methods, the pool's learners and the rivals, in that order."""

    fold: OuterFold
    predictions: list[Prediction]
    inner_errors: dict[str, Floats]
    pool: PoolRun | None


def run_fold(design: Design, data: Dataset, fold: OuterFold, keep_pool: bool = False) -> Job[FoldRun]:
    """`keep_pool` keeps the out-of-fold probabilities, so that other combinations can be tried afterwards."""
    pool: PoolRun
    (pool, combined), *outcomes = yield [
        _fit_and_combine(design, data, fold),
        *(Fit(rival, data, fold.split) for rival in design.rivals),
    ]
    finals = {learner.name: outcome for learner, outcome in zip(pool.learners, pool.finals[fold.split], strict=True)}
    alone = [
        Prediction.of(name, finals[name]) if name in finals else Prediction(name, failure=pool.failures[name])
        for name in (learner.name for learner in design.pool)
    ]
    rivals = [Prediction.of(rival.name, outcome) for rival, outcome in zip(design.rivals, outcomes, strict=True)]
    inner_errors = dict(zip(finals, pool.evidence.fold_errors, strict=True)) if fold.inner else {}
    return FoldRun(fold, [*combined, *alone, *rivals], inner_errors, pool if keep_pool else None)


def _fit_and_combine(design: Design, data: Dataset, fold: OuterFold) -> Job[tuple[PoolRun, list[Prediction]]]:
    finals = dict.fromkeys([fold.split, fold.stacked] if design.stacks else [fold.split])
    pool = yield from run_pool(design.pool, data, fold.inner, design.criterion, list(finals))
    fusing = [method for method in design.methods if method.final is None]
    fused, sequenced = yield [
        apply_methods(fusing, design.alpha, data, fold, pool),
        _sequence(design, data, fold, pool),
    ]
    by_name = {prediction.name: prediction for prediction in (*fused, *sequenced)}
    return pool, [by_name[method.name] for method in design.methods]


def _sequence(design: Design, data: Dataset, fold: OuterFold, pool: PoolRun) -> Job[list[Prediction]]:
    """The predictions of the sequential methods, from one chain of the learners that worked."""
    if not design.finals or not pool.learners:
        return [Prediction(name) for name in design.finals]
    folds = [Split(inner.split.train, inner.rows) for inner in fold.inner]
    finals = [final for final in design.finals.values() if final.name not in pool.failures]
    run = yield from run_sequential(pool.learners, finals, data, fold.split, folds)
    descents = run.descents.values()
    fits = yield [Fit(descent.final, run.stages[descent.best_step], fold.split) for descent in descents]
    outcomes: dict[str, Outcome] = dict(zip(run.descents, fits, strict=True))

    def prediction(name: str, final: str) -> Prediction:
        if final not in outcomes:
            reason = (pool.failures | run.failures).get(final)
            return Prediction(name, failure=f"{final} failed: {reason}" if reason else "every member failed")
        outcome, descent = outcomes[final], run.descents[final]
        members = [learner.name for learner in run.pool if descent.best_step > 0 or learner.name == final]
        return Prediction(
            name,
            outcome.probabilities,
            run.seconds[final] + outcome.seconds,
            {member: 1 / len(members) for member in members} or None,
            outcome.failure,
            (descent.steps, descent.best_step),
            {learner.name: run.failures[learner.name] for learner in pool.learners if learner.name in run.failures},
        )

    return [prediction(name, final.name) for name, final in design.finals.items()]


def apply_methods(
    methods: Sequence[Method], alpha: float, data: Dataset, fold: OuterFold, pool: PoolRun
) -> Job[list[Prediction]]:
    """Each method's predictions from the pool's fits. Only a meta learner needs a fit of its own."""
    assert all(method.final is None for method in methods), "a sequential method needs more than the pool's fits"
    if not pool.learners:
        return [Prediction(method.name) for method in methods]
    return (yield [_apply(method, alpha, data, fold, pool) for method in methods])


def _apply(method: Method, alpha: float, data: Dataset, fold: OuterFold, pool: PoolRun) -> Job[Prediction]:
    combination = method.combine(pool.evidence, alpha)
    members = np.flatnonzero(combination.members)
    finals = [pool.finals[fold.split if method.meta is None else fold.stacked][member] for member in members]
    answers = np.array([outcome.predictions for outcome in finals])
    seconds = sum(outcome.seconds for outcome in finals) + (pool.inner_seconds.sum() if method.needs_evidence else 0)
    weights = {pool.learners[member].name: float(combination.weights[member]) for member in members}
    if method.meta is None:
        return Prediction(method.name, combination.rule(answers, combination.weights[members]), seconds, weights)
    (meta,) = yield [Fit(method.meta, *meta_problem(data, pool.evidence.of(combination.members), answers))]
    return Prediction(method.name, meta.probabilities, seconds + meta.seconds, weights, meta.failure)
