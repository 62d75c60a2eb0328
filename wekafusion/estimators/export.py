"""A model of WEKA members as an ordinary WEKA `.model` file, which needs only weka.jar and our jar."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from wekafusion import jvm
from wekafusion.errors import InputError
from wekafusion.estimators.base import Estimator
from wekafusion.estimators.fused import Fused
from wekafusion.estimators.predictor import Member, Predictor
from wekafusion.estimators.single import Single
from wekafusion.files import check_output, replacing
from wekafusion.fusion.log_pool import FLOOR, LogPool
from wekafusion.fusion.rules import RULES
from wekafusion.fusion.votes import average
from wekafusion.jvm import serial
from wekafusion.learners.instances import header_of
from wekafusion.learners.weka_model import WekaModel

JAVA_CLASS = "weka.classifiers.meta.FusedModel"


def export_model(model: Estimator, path: str | os.PathLike[str]) -> None:
    """Write a fitted model for WEKA's command line (`-l`) and Explorer. It predicts there what it predicts here."""
    summary, fitted, path = model.summary(), model.fitted_, Path(path)
    check_output(path)
    if path.suffix in (".gz", ".xml", ".koml"):
        raise InputError(f"WEKA would expect another format in a {path.suffix} file. End the name with .model.")
    rule, weights, meta = _fusion(fitted.predictor, summary.title)
    members = fitted.predictor.members
    foreign = [member.name for member in members if not isinstance(member.model, WekaModel)]
    if foreign:
        raise InputError(
            f"Only WEKA members can be exported, and these are scikit-learn's: {', '.join(foreign)}. "
            "Fit again without them (--exclude)."
        )
    with jvm.translated(context="The export failed: "):
        header, fused = header_of(fitted.schema), jvm.jclass(JAVA_CLASS)()
        fused.setColumns(header, np.array([column.rescaled(np.ones(1))[0] for column in fitted.schema.columns]))
        fused.setMembers(list(map(_java, members)), weights, rule, meta and _java(meta))
        if isinstance(pool := getattr(fitted.predictor, "rule", None), LogPool):
            fused.setLogPool(pool.scale, pool.offsets, FLOOR)
        fused.setClasses(fitted.offered, fitted.prior)
        fused.describe("\n\n".join(map(str, [summary, *members, *([meta] if meta else [])])))
        content = serial.to_bytes(fused, header)
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def _fusion(predictor: Predictor, title: str) -> tuple[str, np.ndarray, Member | None]:
    """The name of the rule in FixedRules.java, the members' weights and the meta learner."""
    if isinstance(predictor, Single):
        return "only", np.ones(1), None
    if isinstance(predictor, Fused):
        if isinstance(predictor.rule, LogPool):
            return "log-pool", predictor.weights, None
        if predictor.rule is average:
            return "average", predictor.weights, predictor.meta
        if predictor.method in RULES:
            return predictor.method, predictor.weights, None
    raise InputError(
        f"This model ({title}) cannot be exported: only votes, weighted averages, fixed rules, auto and stacking can."
    )


def _java(member: Member) -> Any:
    assert isinstance(member.model, WekaModel)
    return member.model.java_copy()
