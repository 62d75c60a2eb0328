"""What cross-validation within the training rows says about a pool. A method is shown nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from wekafusion.arrays import Floats, Ints, Mask
from wekafusion.data import Dataset
from wekafusion.engine import Fit, Job, Outcome
from wekafusion.folds import InnerFold, Split
from wekafusion.fusion.criteria import ERROR, Criterion
from wekafusion.learners import Learner


@dataclass(frozen=True, eq=False)
class Evidence:
    """Out-of-fold probabilities[learner, row, class]. Rows run fold by fold; fold f ends at `bounds[f + 1]`."""

    probabilities: Floats
    labels: Ints
    weights: Floats
    bounds: Ints
    criterion: Criterion = ERROR

    def __len__(self) -> int:
        return len(self.probabilities)

    @cached_property
    def fold_errors(self) -> Floats:
        """errors[learner, fold], as the criterion counts them."""
        folds = [slice(start, stop) for start, stop in pairwise(self.bounds)]
        loss = self.criterion.losses
        errors = [loss(self.probabilities[:, rows], self.labels[rows], self.weights[rows]) for rows in folds]
        return np.array(errors).reshape(len(folds), len(self)).T

    @property
    def row_weights(self) -> Floats:
        """What each row counts for under the criterion."""
        return self.criterion.row_weights(self.labels, self.weights)

    def of(self, learners: Mask) -> Evidence:
        """The evidence on some of the learners."""
        if learners.all():
            return self
        subset = replace(self, probabilities=self.probabilities[learners])
        subset.__dict__["fold_errors"] = self.fold_errors[learners]
        return subset


@dataclass(frozen=True, eq=False)
class PoolRun:
    """The fits of a pool on one training set. Arrays cover the learners that worked; `failures` names the others."""

    learners: tuple[Learner, ...]
    evidence: Evidence
    inner_seconds: Floats
    finals: dict[Split, list[Outcome]]
    failures: dict[str, str]

    def of(self, learners: Mask) -> PoolRun:
        """The run as if the pool had held only some of these learners."""
        kept = np.flatnonzero(learners)
        return PoolRun(
            tuple(self.learners[index] for index in kept),
            self.evidence.of(learners),
            self.inner_seconds[learners],
            {split: [outcomes[index] for index in kept] for split, outcomes in self.finals.items()},
            self.failures,
        )


def run_pool(
    pool: Sequence[Learner],
    data: Dataset,
    inner: Sequence[InnerFold],
    criterion: Criterion,
    finals: Sequence[Split] = (),
) -> Job[PoolRun]:
    """Fit every learner on the inner folds and the final splits. One that fails anywhere is left out of all of it."""
    splits = [*(fold.split for fold in inner), *finals]
    outcomes: list[Outcome] = yield [Fit(learner, data, split) for learner in pool for split in splits]

    worked, table, failures = [], [], {}
    for index, learner in enumerate(pool):
        own = outcomes[index * len(splits) : (index + 1) * len(splits)]
        failure = next((outcome.failure for outcome in own if outcome.failure is not None), None)
        if failure is None:
            worked.append(learner)
            table.append(own)
        else:
            failures[learner.name] = failure

    bounds = np.cumsum([0, *(len(fold.rows) for fold in inner)])
    rows = np.concatenate([np.empty(0, dtype=np.int64), *(fold.rows for fold in inner)])
    probabilities = np.empty((len(worked), len(rows), len(data.schema.classes)))
    for target, own in zip(probabilities, table, strict=True):
        for fold, outcome, (start, stop) in zip(inner, own, pairwise(bounds), strict=False):
            target[start:stop] = outcome.predictions[fold.part]
    return PoolRun(
        tuple(worked),
        Evidence(probabilities, data.labels[rows], data.weights[rows], bounds, criterion),
        np.array([sum(outcome.seconds for outcome in own[: len(inner)]) for own in table], dtype=np.float64),
        {split: [own[len(inner) + place] for own in table] for place, split in enumerate(finals)},
        failures,
    )
