"""What a method is: who takes part, with what weight, and by which rule."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wekafusion.arrays import Floats, Mask
from wekafusion.fusion.votes import average
from wekafusion.learners import Learner
from wekafusion.methods.evidence import Evidence
from wekafusion.selection import Selection, select

Rule = Callable[[Floats, Floats], Floats]  # The members' probabilities and weights in, probabilities[row, class] out.


@dataclass(frozen=True, eq=False)
class Combination:
    """A method's decision on a pool. The learners' weights sum to 1, and are 0 outside the group."""

    weights: Floats
    rule: Rule
    selection: Selection | None = None

    @property
    def members(self) -> Mask:
        return self.weights > 0


@dataclass(frozen=True)
class Method:
    """`test` picks the group, or all learners take part. `weigh` weighs the group, or all count the same.

    The members' probabilities are then fused by `rule`, unless there is a `meta` learner to be trained on them.
    A method that can `learn` gets both its weights and its rule from that function.
    With a `final` learner, the method is sequential combining, which makes fits of its own (see `sequential`).
    """

    name: str
    test: str | None = None
    weigh: Callable[[Evidence], Floats] | None = None
    rule: Rule = average
    learn: Callable[[Evidence], tuple[Floats, Rule]] | None = None
    meta: Learner | None = None
    final: str | None = None

    @property
    def needs_evidence(self) -> bool:
        return self.follows_criterion or self.meta is not None or self.final is not None

    @property
    def follows_criterion(self) -> bool:
        return any(part is not None for part in (self.test, self.weigh, self.learn))

    def combine(self, evidence: Evidence, alpha: float) -> Combination:
        if self.test is None:
            return self.among(evidence, np.ones(len(evidence), dtype=bool))
        selection = select(evidence.fold_errors, self.test, alpha)
        return replace(self.among(evidence, selection.selected), selection=selection)

    def among(self, evidence: Evidence, group: Mask) -> Combination:
        """The decision, given who is in the group. If none of them earns a weight, all count the same."""
        weights, rule = group.astype(np.float64), self.rule
        if self.learn is not None:
            weights[group], rule = self.learn(evidence.of(group))
        elif self.weigh is not None:
            weights[group] = self.weigh(evidence.of(group))
        if not weights.any():
            weights[group] = 1
        return Combination(weights / weights.sum(), rule)
