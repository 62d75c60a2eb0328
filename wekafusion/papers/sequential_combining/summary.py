"""The replication's figures, derived from the tables of its result folder."""

import numpy as np
import pandas as pd

from wekafusion.errors import InputError
from wekafusion.experiment import Results
from wekafusion.learners import SEQUENTIAL_NAMES
from wekafusion.methods.registry import SCHEMES
from wekafusion.papers.sequential_combining import published

PROTOCOLS = ("published", "literal", "held-out")
LEFT_OUT = "literal-left-out"  # The literal protocol's models, scored on the rows that their sample left out.
LEARNERS = list(SEQUENTIAL_NAMES)
_KEY = ["protocol", "dataset", "learner"]


def trials(results: Results) -> pd.DataFrame:
    """A row for each protocol, data set, learner and sample or fold: `base` and `combined` errors, and the steps.

    The literal protocol's errors are Efron's bootstrap estimate: the resubstitution error on the whole set, plus the
    amount by which a sample's model does worse on the whole set than on its sample.
    """
    if results.tables["apparent"].empty:
        raise InputError("These results lack repetition 1 of every data set. Run the replication again to add it.")
    # A stopped run may hold a set's later samples without its first repetition. Such a set is not reported.
    apparent = results.tables["apparent"][["dataset", "learner", "base_wrong_all", "wrong_all"]]
    samples = results.tables["bootstrap"].merge(apparent, on=["dataset", "learner"], suffixes=("", "_apparent"))
    left_out = samples.assign(
        base=samples.base_wrong_left_out / samples.left_out_rows,
        combined=samples.wrong_left_out / samples.left_out_rows,
    )
    estimated = samples.assign(
        base=(samples.base_wrong_all_apparent + samples.base_wrong_all - samples.base_wrong_sample) / samples.rows,
        combined=(samples.wrong_all_apparent + samples.wrong_all - samples.wrong_sample) / samples.rows,
    )
    literal = samples.protocol == "literal"
    parts = [left_out[~literal], estimated[literal], left_out[literal].assign(protocol=LEFT_OUT), _folds(results)]
    return pd.concat([part[[*_KEY, "base", "combined", "steps", "kept_steps"]] for part in parts], ignore_index=True)


def _folds(results: Results) -> pd.DataFrame:
    steps = results.tables["steps"]
    errors = results.errors.set_index(["dataset", "fold", "method"]).error

    def of(methods: pd.Series) -> np.ndarray:
        return errors.loc[list(zip(steps.dataset, steps.fold, methods, strict=True))].to_numpy()

    return steps.assign(protocol="held-out", base=of(steps.learner), combined=of(steps.learner.map(SCHEMES)))


def relative_error(base: pd.Series, other: pd.Series) -> pd.Series:
    """The change from `base` to `other` in per cent. From an error of zero it is 0 or infinite."""
    return (100 * (other - base) / base).mask(other == base, 0.0)


def cells(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each protocol, data set and learner: the mean errors, their `relative_error` and the `paper`'s."""
    means = trials.groupby(_KEY, sort=False)[["base", "combined"]].mean().reset_index()
    printed = [
        published.RELATIVE_ERRORS[dataset][LEARNERS.index(learner)]
        for dataset, learner in zip(means.dataset, means.learner, strict=True)
    ]
    return means.assign(relative_error=relative_error(means.base, means.combined), paper=printed)


def agreement(cells: pd.DataFrame) -> tuple[float, float]:
    """Pearson's correlation of these cells with the paper's, and their mean distance in points."""
    finite = cells[np.isfinite(cells.relative_error)]
    correlation = finite.relative_error.corr(finite.paper) if finite.relative_error.nunique() > 1 else np.nan
    return float(correlation), float((finite.relative_error - finite.paper).abs().mean())
