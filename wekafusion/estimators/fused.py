"""Members fused by a named method: the job that trains them, and the predictor that comes of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from wekafusion.arrays import Floats
from wekafusion.data import Dataset, Schema
from wekafusion.engine import Fit, Job
from wekafusion.errors import InputError, notify
from wekafusion.estimators.archive import Reader, Writer
from wekafusion.estimators.predictor import Member, Predictor, Summary
from wekafusion.estimators.verdicts import Hand, Verdicts, judge
from wekafusion.folds import OuterFold
from wekafusion.fusion.criteria import ERROR, Criterion, find_criterion
from wekafusion.fusion.log_pool import LogPool
from wekafusion.learners import Learner
from wekafusion.methods import METHODS, Method, Rule, meta_problem, meta_values, run_pool


@dataclass(frozen=True, eq=False)
class Fused(Predictor):
    """`group` holds the learners with a weight, in the pool's order. Stacking has a `meta` learner on `meta_schema`."""

    kind = "fused"

    method: str
    verdicts: Verdicts
    rule: Rule
    group: tuple[Member, ...]
    meta: Member | None = None
    meta_schema: Schema | None = None

    @property
    def members(self) -> tuple[Member, ...]:
        return self.group

    @property
    def weights(self) -> Floats:
        """The weight of each member."""
        return self.verdicts.weights[self.verdicts.weights > 0]

    def predict(self, values: Floats) -> Floats:
        answers = np.array([member.predict(values) for member in self.group])
        if self.meta is None:
            return self.rule(answers, self.weights)
        return self.meta.predict(meta_values(answers))

    def summary(self) -> Summary:
        facts, table = self.verdicts.facts(), self.verdicts.table()
        if self.meta is not None:
            facts, table = {**facts, "Meta learner": self.meta.description}, table.drop(columns="weight")
        if isinstance(self.rule, LogPool):
            offsets = ", ".join(f"{offset:+.2f}" for offset in self.rule.offsets)
            facts["Rule"] = f"a logarithmic pool with scale {self.rule.scale:.2f} and class offsets {offsets}"
        return Summary(f"Fusion by {self.method}", facts, table)

    def store(self, writer: Writer) -> dict[str, Any]:
        verdicts = self.verdicts
        entries = zip(verdicts.names, verdicts.descriptions, verdicts.reasons, strict=True)
        rule = self.rule
        learned = {"scale": rule.scale, "offsets": writer.array(rule.offsets)} if isinstance(rule, LogPool) else {}
        return {
            **learned,
            "method": self.method,
            "pool": [{"name": name, "description": text, "verdict": reason} for name, text, reason in entries],
            "fold_errors": writer.array(verdicts.fold_errors),
            "weights": writer.array(verdicts.weights),
            "test": verdicts.test,
            "alpha": verdicts.alpha,
            "criterion": verdicts.criterion.name,
            "threshold": verdicts.threshold if math.isfinite(verdicts.threshold) else None,
            "members": [writer.member(member) for member in self.group],
            "meta": self.meta and writer.member(self.meta),
            "meta_schema": self.meta_schema and self.meta_schema.to_json(),
        }

    @classmethod
    def restore(cls, plain: Any, reader: Reader, schema: Schema) -> Self:
        if plain["method"] not in METHODS:
            raise InputError(f"its method, {plain['method']!r}, is not known to this version. Upgrade wekafusion.")
        names, descriptions, reasons = (
            tuple(str(entry[key]) for entry in plain["pool"]) for key in ("name", "description", "verdict")
        )
        verdicts = Verdicts(
            names,
            descriptions,
            reader.array(plain["fold_errors"], np.float64, (len(names), None)),
            reader.array(plain["weights"], np.float64, (len(names),)),
            reasons,
            plain["test"],
            float(plain["alpha"]),
            math.inf if plain["threshold"] is None else float(plain["threshold"]),
            find_criterion(plain.get("criterion", ERROR.name)),
        )
        group = tuple(reader.member(entry, schema) for entry in plain["members"])
        weighted = [name for name, weight in zip(names, verdicts.weights, strict=True) if weight > 0]
        if weighted != [member.name for member in group] or not math.isclose(verdicts.weights.sum(), 1):
            raise ValueError("the weights do not fit the members")
        method = METHODS[plain["method"]]
        rule = method.rule
        if method.learn is not None:
            rule = LogPool(float(plain["scale"]), reader.array(plain["offsets"], np.float64, (len(schema.classes),)))
            if not np.isfinite([rule.scale, *rule.offsets]).all():
                raise ValueError("the rule is not finite")
        if method.meta is None:
            return cls(method.name, verdicts, rule, group)
        meta_schema = Schema.from_json(plain["meta_schema"])
        if meta_schema.classes != schema.classes or len(meta_schema.features) != len(group) * len(schema.classes):
            raise ValueError("the meta learner does not fit the members")
        return cls(method.name, verdicts, rule, group, reader.member(plain["meta"], meta_schema), meta_schema)


def fuse(
    pool: Sequence[Learner],
    method: Method,
    alpha: float,
    criterion: Criterion,
    hand: Hand,
    data: Dataset,
    fold: OuterFold,
) -> Job[Fused]:
    """Cross-validate the pool, choose the group, and train only that on all rows, as `compare` does in each fold.

    It asks for some fits twice, so it is meant to run within a `Memory`.
    """
    split = fold.split if method.meta is None else fold.stacked
    finals = {learner.name: Fit(learner, data, split, keep=True) for learner in pool}
    # If the group is known beforehand, its final fits fill the cores that the last folds leave idle.
    known = not method.follows_criterion
    early = [fit for name, fit in finals.items() if known and name not in hand.exclude]
    run, *_ = yield [run_pool(pool, data, fold.inner, criterion), *early]
    while True:
        verdicts, rule = judge(method, alpha, hand, pool, run)
        group = [learner for learner, weight in zip(pool, verdicts.weights, strict=True) if weight > 0]
        outcomes = yield [finals[learner.name] for learner in group]
        failures = {
            each.name: outcome.failure for each, outcome in zip(group, outcomes, strict=True) if outcome.failure
        }
        if not failures:
            break
        sound = np.array([learner.name not in failures for learner in run.learners])
        run = replace(run.of(sound), failures=run.failures | failures)
    for name, reason in run.failures.items():
        notify(f"{name} failed and is left out: {reason}")
    members = tuple(map(Member.of, group, outcomes, strict=True))
    if method.meta is None:
        return Fused(method.name, verdicts, rule, members)
    in_group = np.isin([learner.name for learner in run.learners], [learner.name for learner in group])
    meta_data, meta_split = meta_problem(data, run.evidence.of(in_group))
    (outcome,) = yield [Fit(method.meta, meta_data, meta_split, keep=True)]
    return Fused(method.name, verdicts, rule, members, Member.of(method.meta, outcome), meta_data.schema)
