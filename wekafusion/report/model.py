"""A fitted model: what it is, who is in it and why."""

from functools import partial

import numpy as np
import pandas as pd

from wekafusion.report.document import Block, Document, Figure, Section, Table
from wekafusion.report.plots import selection as selection_plot
from wekafusion.selection import Selection
lazy from wekafusion.estimators.base import Estimator
lazy from wekafusion.estimators.verdicts import Verdicts


def document(model: Estimator) -> Document:
    summary = model.summary()
    facts = pd.DataFrame(summary.facts.items(), columns=[type(model).__name__, ""])
    table = summary.table.map(lambda value: ("yes" if value else "no") if isinstance(value, bool) else value)
    blocks: list[Block] = [Table("facts", summary.title, facts), Table("members", "", table)]
    verdicts = getattr(model.fitted_.predictor, "verdicts", None)
    if verdicts is not None and verdicts.test is not None:
        blocks.append(_selection(verdicts, verdicts.test))
    return Document(summary.title, "", [Section("", blocks)])


def _selection(verdicts: Verdicts, test: str) -> Figure:
    errors = verdicts.fold_errors.mean(axis=1)
    worked = ~np.isnan(errors)
    names = [name for name, shown in zip(verdicts.names, worked, strict=True) if shown]
    group = Selection(test, verdicts.alpha, verdicts.weights[worked] > 0, errors[worked], verdicts.threshold, ())
    ((_, size),) = selection_plot.pages([group], names)
    caption = "The group, after any changes by hand. The test keeps those left of its line, or all if it has none."
    draw = partial(selection_plot.draw, {"": {test: (names, group)}}, test, "kept", verdicts.criterion.label)
    return Figure("selection", caption, draw, size)
