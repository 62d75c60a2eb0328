"""What an experiment compares, and on which folds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

from wekafusion.arrays import Ints
from wekafusion.errors import InputError
from wekafusion.experiment.folder import TEXT_COLUMNS
from wekafusion.folds import OuterFold, check_size, cross_validation, nest, share
from wekafusion.fusion.criteria import ERROR, Criterion, find_criterion
from wekafusion.learners import Learner, LearnerSpecs, resolve
from wekafusion.methods import METHODS, Method, find_methods
from wekafusion.methods.sequential import expected_fits, find_final
from wekafusion.selection import check_alpha

# Learners' names head the columns of a table beside these.
_RESERVED = ("repetition", "fold", *TEXT_COLUMNS)


@dataclass(frozen=True)
class Design:
    """A pool, the methods that combine it, and rivals that only share its outer folds."""

    pool: tuple[Learner, ...]
    methods: tuple[Method, ...]
    rivals: tuple[Learner, ...] = ()
    folds: int = 10
    inner_folds: int = 10
    repeats: int = 1
    seed: int = 1
    alpha: float = 0.05
    share_folds: bool = False
    criterion: Criterion = ERROR

    def __post_init__(self) -> None:
        least = {"folds": 3 if self.share_folds else 2, "inner_folds": 2, "repeats": 1, "seed": -(2**63)}
        for name, bound in least.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or not bound <= int(value) < 2**63:
                raise InputError(f"{name.replace('_', ' ')} must be a whole number, {bound} or more; got {value!r}.")
            object.__setattr__(self, name, int(value))
        check_alpha(self.alpha)
        if not self.pool:
            raise InputError("The pool has no learners.")
        _ = self.finals  # A final learner that does not exist is refused before any fit.

    @classmethod
    def of(
        cls,
        learners: LearnerSpecs = "paper",
        methods: str | Iterable[str] | None = None,
        against: LearnerSpecs = (),
        criterion: str = ERROR.name,
        **settings: Any,
    ) -> Design:
        chosen = find_methods(methods)
        taken = [*METHODS, *(method.name for method in chosen)]
        pool = resolve(learners, taken=[*taken, *_RESERVED])
        rivals = resolve(against, taken=[*taken, *(learner.name for learner in pool)])
        return cls(pool, chosen, rivals, criterion=find_criterion(criterion), **settings)

    @cached_property
    def finals(self) -> dict[str, Learner]:
        """The final learner of each sequential method."""
        return {method.name: find_final(method.final, self.pool) for method in self.methods if method.final}

    @property
    def needs_inner_folds(self) -> bool:
        return any(method.needs_evidence for method in self.methods)

    @property
    def inner_folds_used(self) -> int:
        return self.folds - 1 if self.share_folds else self.inner_folds

    @property
    def stacks(self) -> bool:
        return any(method.meta is not None for method in self.methods)

    def check_size(self, rows: int, name: str) -> None:
        nested = self.needs_inner_folds and not self.share_folds
        check_size(rows, self.folds, self.inner_folds if nested else None, name)

    def outer_folds(self, labels: Ints, repetition: int) -> list[OuterFold]:
        """Repetitions count from 1, and each takes the next seed, as in WEKA's Experimenter."""
        splits = cross_validation(labels, self.folds, self.seed + repetition - 1)
        if not self.needs_inner_folds:
            return [OuterFold(split, (), split) for split in splits]
        if self.share_folds:
            return share(splits)
        return [nest(labels, split, self.inner_folds) for split in splits]

    def fit_counts(self) -> Counter[str]:
        """The fits of each learner in one repetition on one data set. For sequential methods this is a guess."""
        if not self.needs_inner_folds:
            each = self.folds
        elif self.share_folds:
            each = self.folds * (self.folds + 1) // 2
        else:
            each = self.folds * (self.inner_folds + 1 + self.stacks)
        if self.finals:
            each += self.folds * expected_fits(self.inner_folds_used)
        counts = Counter({learner.name: each for learner in self.pool})
        for learner in [*self.rivals, *(method.meta for method in self.methods if method.meta is not None)]:
            counts[learner.name] += self.folds
        return counts

    def to_json(self) -> dict[str, Any]:
        return {
            "learners": {learner.name: learner.description for learner in self.pool},
            "methods": [method.name for method in self.methods],
            "against": {learner.name: learner.description for learner in self.rivals},
            "folds": self.folds,
            "inner_folds": self.inner_folds_used,
            "repeats": self.repeats,
            "seed": self.seed,
            "alpha": float(self.alpha),
            "share_folds": bool(self.share_folds),
            **({} if self.criterion == ERROR else {"criterion": self.criterion.name}),
        }
