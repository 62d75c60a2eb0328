"""What a method is: who takes part, with what weight, and by which rule."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wekafusion.arrays import Floats, Mask
from wekafusion.fusion.votes import average
from wekafusion.learners import Learner
from wekafusion.methods.evidence import Evidence
from wekafusion.selection import Selection, select

Rule = Callable[[Floats, Floats], Floats]  # The members' probabilities and weights in, probabilities[row, class] out.


@dataclass(frozen=True, eq=False)
class Combination:
    """A method's decision on a pool: a weight for each learner. They sum to 1, and are 0 outside the group."""

    weights: Floats
    selection: Selection | None = None

    @property
    def members(self) -> Mask:
        return self.weights > 0


@dataclass(frozen=True)
class Method:
    """`test` picks the group, or all learners take part. `weigh` weighs the group, or all count the same.

    The members' probabilities are then fused by `rule`, unless there is a `meta` learner to be trained on them.
    With a `final` learner, the method is sequential combining, which makes fits of its own (see `sequential`).
    """

    name: str
    test: str | None = None
    weigh: Callable[[Evidence], Floats] | None = None
    rule: Rule = average
    meta: Learner | None = None
    final: str | None = None

    @property
    def needs_evidence(self) -> bool:
        return any(part is not None for part in (self.test, self.weigh, self.meta, self.final))

    def combine(self, evidence: Evidence, alpha: float) -> Combination:
        if self.test is None:
            return Combination(self.weights(evidence, np.ones(len(evidence), dtype=bool)))
        selection = select(evidence.fold_errors, self.test, alpha)
        return Combination(self.weights(evidence, selection.selected), selection)

    def weights(self, evidence: Evidence, group: Mask) -> Floats:
        """A weight for each learner, given who is in the group."""
        weights = group.astype(np.float64)
        if self.weigh is not None and (learned := self.weigh(evidence.of(group))).any():
            weights[group] = learned
        return weights / weights.sum()
