"""The paper's experiment: 4 x 10 folds on 40 sets, and the shrinking pools of its Figure 1."""

from collections import Counter

import numpy as np

from wekafusion.data import Dataset
from wekafusion.engine import Job
from wekafusion.experiment.collect import columns
from wekafusion.experiment.design import Design
from wekafusion.experiment.fold import FoldRun, apply_methods
from wekafusion.experiment.repetition import Repetition, Row, run_repetition, score_rows
from wekafusion.learners import STACKING_META
from wekafusion.methods import PAPER_METHODS, find_methods
from wekafusion.papers.replication import Paper

DESIGN = Design.of(
    "paper", [*PAPER_METHODS, "cawpe", "greedy"], folds=10, inner_folds=10, repeats=4, seed=1, alpha=0.05
)
POOL_SIZES = range(10, 2, -1)


def _job(data: Dataset, number: int) -> Job[dict[str, list[Row]]]:
    repetition = yield from run_repetition(DESIGN, data, number, keep_pools=True)
    tables = repetition.rows()
    ranking = rank_by_test_error(tables["errors"])
    folds = range(len(repetition.folds))
    pools = yield [_smaller_pool(repetition, fold, ranking, size) for size in POOL_SIZES[1:] for fold in folds]
    whole = [
        repetition.key(fold)
        | {"pool_size": len(ranking), "learner": ranking[-1]}
        | {row["method"]: row["error"] for row in tables["errors"] if row["fold"] == fold + 1}
        for fold in folds
    ]
    return tables | {"pool_sizes": whole + pools}


def rank_by_test_error(errors: list[Row]) -> list[str]:
    """The learners, best first. Figure 1 prescribes this one use of test errors; a learner that failed goes last."""
    names = [learner.name for learner in DESIGN.pool]
    means = [np.mean([row["error"] for row in errors if row["method"] == name]) for name in names]
    return [names[index] for index in np.argsort(np.round(means, 12), kind="stable")]


def _smaller_pool(repetition: Repetition, fold: int, ranking: list[str], size: int) -> Job[Row]:
    """Each method's error with the `size` best learners. `learner` is the worst of them, the next to be dropped."""
    run: FoldRun = repetition.folds[fold]
    assert run.pool is not None
    pool = run.pool.of(np.array([learner.name in ranking[:size] for learner in run.pool.learners], dtype=bool))
    predictions = yield from apply_methods(find_methods(PAPER_METHODS), DESIGN.alpha, repetition.data, run.fold, pool)
    errors = {row["method"]: row["error"] for row in score_rows(predictions, repetition.data, run.fold.split.test)}
    return repetition.key(fold) | {"pool_size": size, "learner": ranking[size - 1]} | errors


def _fits(_data: Dataset, _number: int) -> Counter[str]:
    return DESIGN.fit_counts() + Counter({STACKING_META.name: DESIGN.folds * len(POOL_SIZES[1:])})


def _cpu_seconds(data: Dataset, _number: int) -> float:
    """A rough model, from the work that the costly learners do and their speed on a 2.6 GHz server core."""
    rows, classes = len(data), len(data.schema.classes)
    features = data.schema.features
    inputs = sum(len(column.labels) if column.labels and len(column.labels) > 2 else 1 for column in features)
    perceptron = 2.4e-4 * rows * (inputs + classes) ** 2
    kstar = 1.5e-6 * rows**2 * len(features)
    model_trees = 2e-5 * rows * classes**3
    return 10 + 2e-3 * rows * len(features) + perceptron + kstar + model_trees


PAPER = Paper(
    name="selective-fusion",
    catalogue_id="tsoumakas2005",
    repeats=DESIGN.repeats,
    settings=DESIGN.to_json(),
    columns=columns(DESIGN) | {"pool_sizes": ["dataset", "repetition", "fold", "pool_size", "learner", *PAPER_METHODS]},
    job=_job,
    fits=_fits,
    cpu_seconds=_cpu_seconds,
)
