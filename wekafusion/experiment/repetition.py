"""One repetition on one data set, scored. This is where the test labels meet the predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekafusion.arrays import Ints
from wekafusion.data import Dataset
from wekafusion.engine import Job
from wekafusion.experiment.design import Design
from wekafusion.experiment.fold import FoldRun, Prediction, run_fold
from wekafusion.fusion.measures import MEASURES, score

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Repetition:
    data: Dataset
    number: int
    folds: list[FoldRun]

    def key(self, fold: int) -> Row:
        """The leading columns of every table, for the fold at that place in `folds`."""
        return {"dataset": self.data.name, "repetition": self.number, "fold": fold + 1}

    def rows(self) -> dict[str, list[Row]]:
        """This repetition's part of each table of the results."""
        tables: dict[str, list[Row]] = {"errors": [], "inner_errors": [], "weights": [], "failures": []}
        for index, run in enumerate(self.folds):
            key, split = self.key(index), run.fold.split
            sizes = {"train_rows": len(split.train), "test_rows": len(split.test)}
            tables["errors"] += [key | row | sizes for row in score_rows(run.predictions, self.data, split.test)]
            for name, errors in run.inner_errors.items():
                folds = {f"inner_{number}": error for number, error in enumerate(errors.tolist(), 1)}
                tables["inner_errors"].append(key | {"learner": name} | folds)
            for each in run.predictions:
                for name, reason in each.left_out.items():
                    tables["failures"].append(key | {"learner": f"{name} in {each.name}", "message": reason})
                if each.failure is not None:
                    tables["failures"].append(key | {"learner": each.name, "message": each.failure})
                elif each.weights is not None:
                    tables["weights"].append(key | {"method": each.name} | each.weights)
        return tables


def run_repetition(design: Design, data: Dataset, number: int, keep_pools: bool = False) -> Job[Repetition]:
    runs = yield [run_fold(design, data, fold, keep_pools) for fold in design.outer_folds(data.labels, number)]
    return Repetition(data, number, runs)


def score_rows(predictions: Sequence[Prediction], data: Dataset, test: Ints) -> list[Row]:
    """A row of measures for each prediction. They are NaN where there is no prediction."""
    answered = {index: each.probabilities for index, each in enumerate(predictions) if each.probabilities is not None}
    table = np.full((len(predictions), len(MEASURES)), np.nan)
    if answered:
        scores = score(np.array(list(answered.values())), data.labels[test], data.weights[test])
        table[list(answered)] = np.column_stack([scores[measure] for measure in MEASURES])
    return [
        {"method": each.name, "members": each.members, "cpu_seconds": round(float(each.seconds), 6)}
        | dict(zip(MEASURES, values, strict=True))
        for each, values in zip(predictions, table.tolist(), strict=True)
    ]
