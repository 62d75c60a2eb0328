"""The chain of sequential combining (Górecki, 2013), and the rule that stops it.

At step 0 the pool sees the data as it is. At each later step it sees the data with the pool's combined posteriors of
the step before as further columns. The chain does not depend on who makes the final prediction, so schemes share it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.data import Column, Dataset, Schema
from wekafusion.engine import Fit, Job, Outcome
from wekafusion.folds import Split
from wekafusion.fusion.measures import error_rates
from wekafusion.fusion.rules import MEAN_OF_RULES, apply_rule
from wekafusion.learners import Learner
from wekafusion.selection.procedures import TIE

MAX_STEPS = 30
DECIMALS = 9  # Rounding error in a posterior must not break a tie between neighbours, or be scaled up into a signal.


def posterior_columns(probabilities: Floats) -> Floats:
    """The columns to append, from the pool's probabilities. The last class is left out, since the others fix it."""
    return apply_rule(MEAN_OF_RULES, probabilities)[:, :-1].round(DECIMALS)


def extended_schema(schema: Schema) -> Schema:
    """`schema` with the appended columns, under names that are free."""
    prefix = "posterior "
    while any(column.name.startswith(prefix) for column in schema.columns):
        prefix = f"_{prefix}"
    return Schema((*schema.columns, *(Column(prefix + label) for label in schema.classes[:-1])), schema.class_index)


class Chain:
    """The steps of one training set. No label is read but those of `split.train`.

    The posteriors of `split.test` come from fits on all the training rows. Those of the other training rows come from
    `folds`; for resubstitution, give no folds and put the training rows among the test rows.
    A chain in which a fit has failed lists it in `failures` and goes no further.
    """

    def __init__(self, pool: Sequence[Learner], data: Dataset, split: Split, folds: Sequence[Split] = ()) -> None:
        self.split = split
        self.data = data  # As the learners see it at this step.
        self.step = 0
        self.failures: dict[str, str] = {}
        self._pool, self._original, self._folds = pool, data, folds
        self._outcomes: dict[tuple[str, Split], Outcome] = {}
        self._shared_seconds = 0.0
        self._own_seconds: dict[str, float] = defaultdict(float)

    def fit(self, learners: Sequence[Learner]) -> Job[None]:
        """Have these learners answer for the test rows at this step."""
        yield from self._run(learners, [self.split])

    def answer(self, learner: Learner) -> Floats:
        return self._outcomes[learner.name, self.split].predictions

    def seconds(self, learner: Learner) -> float:
        """The CPU time so far of the fits that this learner's scheme would need if it were alone."""
        return self._shared_seconds + self._own_seconds[learner.name]

    def advance(self) -> Job[None]:
        """Replace the appended columns with the posteriors of this step."""
        splits = [split for split in (*self._folds, self.split) if len(split.test)]
        yield from self._run(self._pool, splits)
        if self.failures:
            return
        answers = [
            np.concatenate([self._outcomes[learner.name, split].predictions for split in splits])
            for learner in self._pool
        ]
        base = self._original
        columns = np.full((len(base), len(base.schema.classes) - 1), np.nan)
        columns[np.concatenate([split.test for split in splits])] = posterior_columns(np.array(answers))
        self.data = Dataset(base.name, extended_schema(base.schema), np.hstack([base.values, columns]), base.weights)
        self.step += 1
        self._outcomes = {}
        self._shared_seconds += sum(self._own_seconds.pop(learner.name) for learner in self._pool)

    def _run(self, learners: Sequence[Learner], splits: Sequence[Split]) -> Job[None]:
        wanted = {(learner.name, split): Fit(learner, self.data, split) for learner in learners for split in splits}
        missing = [key for key in wanted if key not in self._outcomes]
        outcomes: list[Outcome] = yield [wanted[key] for key in missing]
        for (name, split), outcome in zip(missing, outcomes, strict=True):
            self._outcomes[name, split] = outcome
            self._own_seconds[name] += outcome.seconds
            if outcome.failure is not None:
                self.failures.setdefault(name, f"at step {self.step}: {outcome.failure}")


@dataclass(eq=False)
class Descent:
    """The error of `final` on `rows`, step by step, for as long as it falls.

    `first` and `best` are its probabilities[row of the data, class] at step 0 and at the step kept.
    """

    final: Learner
    rows: Ints
    errors: list[float] = field(default_factory=list)
    best_step: int = 0
    seconds: float = 0.0
    first: Floats = field(init=False)
    best: Floats = field(init=False)

    @property
    def steps(self) -> int:
        """The steps tried, the one that brought no gain among them. This is the paper's count."""
        return len(self.errors) - 1

    @property
    def falling(self) -> bool:
        return not self.errors or self.best_step == self.steps

    def observe(self, data: Dataset, answers: Floats) -> None:
        self.errors.append(float(error_rates(answers[self.rows], data.labels[self.rows], data.weights[self.rows])))
        if self.steps == 0:
            self.first = self.best = answers
        elif self.errors[-1] < self.errors[-2] - TIE:
            self.best_step, self.best = self.steps, answers


def descend(
    data: Dataset, chains: Sequence[Chain], descents: Sequence[Descent], max_steps: int = MAX_STEPS
) -> Job[dict[str, str]]:
    """Step the chains together until no error falls. Their test rows together must cover each descent's rows.

    Returns the learners that failed, with the reasons. If there are any, the descents are unfinished.
    """
    for step in range(max_steps + 1):
        falling = [descent for descent in descents if descent.falling]
        if not falling:
            break
        yield [_step(chain, step, [descent.final for descent in falling]) for chain in chains]
        if failures := {name: reason for chain in chains for name, reason in chain.failures.items()}:
            return failures
        for descent in falling:
            answers = np.zeros((len(data), len(data.schema.classes)))
            for chain in chains:
                answers[chain.split.test] = chain.answer(descent.final)
            descent.observe(data, answers)
            descent.seconds = sum(chain.seconds(descent.final) for chain in chains)
    return {}


def _step(chain: Chain, step: int, finals: Sequence[Learner]) -> Job[None]:
    if step > 0:
        yield from chain.advance()
    if not chain.failures:
        yield from chain.fit(finals)
