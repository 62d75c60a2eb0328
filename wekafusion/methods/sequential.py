"""Sequential combining as a method: choose the number of steps from the training rows, then take them.

Scoring a final learner by cross-validation on out-of-fold columns would flatter it: the columns of its training rows
come from fits that saw the labels of the rows being scored. So each fold has a chain of its own, built without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekafusion.data import Dataset
from wekafusion.engine import Job
from wekafusion.errors import InputError
from wekafusion.folds import INNER_SEED, Split, cross_validation
from wekafusion.learners import Learner, LearnerSpecs, resolve
from wekafusion.methods.sequential_chain import MAX_STEPS, Chain, Descent, descend

FOLDS = 5  # The estimator's default. A step costs about the square of this in fits of each learner.


@dataclass(frozen=True, eq=False)
class Sequenced:
    """`stages[s]` is the data as the learners see it at step s, up to the last step that any scheme keeps.

    `descents` and `seconds` go by the final learner's name, and lack those that failed.
    """

    pool: tuple[Learner, ...]
    stages: list[Dataset]
    descents: dict[str, Descent]
    seconds: dict[str, float]
    failures: dict[str, str]


def find_final(spec: LearnerSpecs, pool: Sequence[Learner]) -> Learner:
    """The member of `pool` with that name, in any case, or else a learner of its own that adds no posteriors."""
    names = [learner.name for learner in pool]
    if isinstance(spec, str):
        for spellings, wanted in ((names, spec), ([name.lower() for name in names], spec.lower())):
            if wanted in spellings:
                return pool[spellings.index(wanted)]
    found = resolve(spec, taken=names)
    if len(found) != 1:
        raise InputError(f"The final learner must be one learner; {spec!r} stands for {len(found)}.")
    return found[0]


def expected_fits(folds: int) -> int:
    """About how many fits of each learner one training set takes: three steps tried and two kept."""
    return 3 * folds**2 + folds + 2 * (folds + 1)


def run_sequential(
    pool: Sequence[Learner],
    finals: Sequence[Learner],
    data: Dataset,
    split: Split,
    folds: Sequence[Split] | None,
    max_steps: int = MAX_STEPS,
) -> Job[Sequenced]:
    """The schemes of `finals` on one training set. The labels of `split.test`, which may be empty, are not read.

    The test rows of `folds` divide the training rows among them. None asks for the paper's resubstitution.
    A learner that fails at any step is left out of all of them.
    """
    failures: dict[str, str] = {}
    while True:
        members = tuple(learner for learner in pool if learner.name not in failures)
        descents = {final.name: Descent(final, split.train) for final in finals if final.name not in failures}
        if not members or not descents:
            return Sequenced(members, [data], {}, {}, failures)
        if folds is None:
            judges = [Chain(members, data, Split(split.train, split.train))]
            chain = Chain(members, data, Split(split.train, np.concatenate([split.train, split.test])))
        else:
            judges = [Chain(members, data, fold, _folds_within(data, fold, folds)) for fold in folds]
            chain = Chain(members, data, split, folds)
        failed = yield from descend(data, judges, list(descents.values()), max_steps)

        stages, spent = [data], [0.0]
        while not failed and chain.step < max(descent.best_step for descent in descents.values()):
            yield from chain.advance()
            failed = chain.failures
            stages.append(chain.data)
            spent.append(chain.seconds(members[0]))
        if not failed:
            seconds = {name: descent.seconds + spent[descent.best_step] for name, descent in descents.items()}
            return Sequenced(members, stages, descents, seconds, failures)
        failures |= failed


def _folds_within(data: Dataset, fold: Split, folds: Sequence[Split]) -> list[Split]:
    """Folds of `fold`'s training rows: the other folds, which keeps a splitter's groups whole, or halves of the one."""
    if len(folds) > 2:
        return [Split(fold.train[~np.isin(fold.train, other.test)], other.test) for other in folds if other is not fold]
    if len(fold.train) < 2:
        raise InputError("Sequential combining needs at least two training rows in each inner fold.")
    halves = cross_validation(data.labels[fold.train], 2, INNER_SEED)
    return [Split(fold.train[half.train], fold.train[half.test]) for half in halves]
