"""How often each learner was kept."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from wekafusion.methods import METHODS


def tests_run(settings: Mapping[str, Any]) -> dict[str, str]:
    """Each selection test that was run, with a method that used it. A plain vote, if any, since it drops no member."""
    tests: dict[str, str] = {}
    for method in (METHODS[name] for name in settings["methods"] if name in METHODS):
        if method.test is not None and (method.test not in tests or method.weigh is None):
            tests[method.test] = method.name
    return tests


def kept(weights: pd.DataFrame, errors: pd.DataFrame, settings: Mapping[str, Any]) -> pd.DataFrame:
    """The share of outer folds in which each learner (a column) was kept, for each data set and `chooser`.

    The choosers are the selection tests, then the other methods that ever left out a learner that had not failed.
    """
    learners = list(settings["learners"])
    key = ["dataset", "repetition", "fold"]
    members = weights.set_index([*key, "method"])[learners].notna()
    working = errors[errors.method.isin(learners)].groupby(key).error.count()
    choosing = members.sum(axis=1).to_numpy() < working.reindex(pd.MultiIndex.from_frame(weights[key])).to_numpy()
    choosers = tests_run(settings) | {
        name: name for name in weights.method[choosing].unique() if name not in METHODS or METHODS[name].test is None
    }
    datasets = errors.dataset.unique()
    counts = members.groupby(level=["dataset", "method"]).sum()
    counts = counts.reindex(pd.MultiIndex.from_product([datasets, list(choosers.values())]), fill_value=0)
    counts.index = pd.MultiIndex.from_product([datasets, list(choosers)], names=["dataset", "chooser"])
    folds = errors[key].drop_duplicates().dataset.value_counts()
    return counts.div(folds.reindex(counts.index.get_level_values("dataset")).to_numpy(), axis=0)
