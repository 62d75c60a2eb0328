"""A fitted chain of sequential combining: the job that trains it, and the predictor that comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from wekafusion.arrays import Floats
from wekafusion.data import Schema
from wekafusion.engine import Fit, Job
from wekafusion.errors import FitError, InputError, notify
from wekafusion.estimators.archive import Reader, Writer
from wekafusion.estimators.base import notify_resampling
from wekafusion.estimators.inputs import Training
from wekafusion.estimators.predictor import Member, Predictor, Summary
from wekafusion.estimators.splits import plan_folds
from wekafusion.folds import Split
from wekafusion.learners import Learner
from wekafusion.methods.sequential import run_sequential
from wekafusion.methods.sequential_chain import MAX_STEPS, extended_schema, posterior_columns


@dataclass(frozen=True, eq=False)
class Chained(Predictor):
    """`steps[s]` is the pool as fitted at step s, whose posteriors step s + 1 sees. `final` sees the last of them.

    `errors` has the final learner's error at every step tried, by cross-validation in `folds` folds, or by
    resubstitution if that is 0.
    """

    kind = "sequential"

    steps: tuple[tuple[Member, ...], ...]
    final: Member
    errors: Floats
    folds: int

    @property
    def members(self) -> tuple[Member, ...]:
        earlier = (
            replace(member, name=f"{member.name} (step {step})")
            for step, pool in enumerate(self.steps)
            for member in pool
        )
        return (*earlier, self.final)

    def attributes(self) -> dict[str, Any]:
        """The learned attributes of an estimator that holds this chain."""
        return {"errors_": self.errors.copy(), "n_steps_": len(self.errors) - 1, "best_step_": len(self.steps)}

    def predict(self, values: Floats) -> Floats:
        seen = values
        for pool in self.steps:
            seen = np.hstack([values, posterior_columns(np.array([member.predict(seen) for member in pool]))])
        return self.final.predict(seen)

    def summary(self) -> Summary:
        facts = {
            "Final learner": self.final.name,
            "Posteriors from": ", ".join(member.name for member in self.steps[0]) if self.steps else "none; no gain",
            "Error": f"{self.folds}-fold cross-validation" if self.folds else "resubstitution, which is optimistic",
        }
        steps = np.arange(len(self.errors))
        table = pd.DataFrame(
            {"step": steps, "error": self.errors, "verdict": np.where(steps == len(self.steps), "kept", "")}
        )
        return Summary("Sequential combining", facts, table)

    def store(self, writer: Writer) -> dict[str, Any]:
        return {
            "steps": [[writer.member(member) for member in pool] for pool in self.steps],
            "final": writer.member(self.final),
            "errors": writer.array(self.errors),
            "folds": self.folds,
        }

    @classmethod
    def restore(cls, plain: Any, reader: Reader, schema: Schema) -> Self:
        *schemas, last = [schema, *[extended_schema(schema)] * len(plain["steps"])]
        steps = tuple(
            tuple(reader.member(entry, seen) for entry in pool)
            for pool, seen in zip(plain["steps"], schemas, strict=True)
        )
        errors = reader.array(plain["errors"], np.float64, (None,))
        if not all(steps) or len(errors) - len(steps) not in (1, 2):
            raise ValueError("the steps do not fit their errors")
        return cls(steps, reader.member(plain["final"], last), errors, int(plain["folds"]))


def dividing_folds(cv: Any, training: Training) -> list[Split]:
    """The folds of `cv`, which must give every row one out-of-fold answer, from a fit on all the others."""
    folds = [inner.split for inner in plan_folds(cv, training).inner]
    rows = np.sort(training.whole.train)
    covers = [[fold.test for fold in folds], *([fold.train, fold.test] for fold in folds)]
    if not all(np.array_equal(np.sort(np.concatenate(parts)), rows) for parts in covers):
        raise InputError(
            "Sequential combining cannot use this cv: each row must be tested in one fold and trained on in all the "
            "others. Use a number, or a splitter such as StratifiedKFold or GroupKFold."
        )
    return folds


def chain(
    pool: Sequence[Learner], final: Learner, training: Training, folds: list[Split] | None, max_steps: int = MAX_STEPS
) -> Job[Chained]:
    """Choose the number of steps, then train the pool at each step before the last, and `final` at the last."""
    notify_resampling({learner.name: learner for learner in (*pool, final)}.values(), training)
    whole = training.whole
    run = yield from run_sequential(pool, [final], training.data, whole, folds, max_steps)
    if final.name not in run.descents:
        raise FitError("\n".join(f"{name} failed {reason}" for name, reason in run.failures.items()))
    for name, reason in run.failures.items():
        notify(f"{name} failed and is left out: {reason}")
    *earlier, last = run.stages
    fits = [Fit(learner, stage, whole, keep=True) for stage in earlier for learner in run.pool]
    fits.append(Fit(final, last, whole, keep=True))
    outcomes = yield fits
    *members, fitted = (Member.of(fit.learner, outcome) for fit, outcome in zip(fits, outcomes, strict=True))
    steps = tuple(tuple(members[start : start + len(run.pool)]) for start in range(0, len(members), len(run.pool)))
    return Chained(steps, fitted, np.array(run.descents[final.name].errors), len(folds or ()))
