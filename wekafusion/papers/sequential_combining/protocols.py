"""The three protocols. A repetition is one bootstrap sample; the first also holds what needs no sample.

`published` and `literal` share one chain of resubstitution posteriors, and differ in the rows on which they stop.
`published` stops on the rows that it is then scored on. It is the one place in this package where test labels steer a
method, and it exists to explain the paper's table. `held-out` is `compare` with the estimator's default settings.
"""

from collections.abc import Mapping

import numpy as np

from wekafusion.arrays import Ints
from wekafusion.data import Dataset
from wekafusion.engine import Job
from wekafusion.errors import FitError
from wekafusion.experiment.collect import columns
from wekafusion.experiment.design import Design
from wekafusion.experiment.repetition import Row, run_repetition
from wekafusion.folds import Split, bootstrap
from wekafusion.fusion.rules import RULES
from wekafusion.fusion.votes import decide
from wekafusion.learners import SEQUENTIAL_NAMES
from wekafusion.methods.registry import SCHEMES
from wekafusion.methods.sequential import FOLDS
from wekafusion.methods.sequential_chain import MAX_STEPS, Chain, Descent, descend
from wekafusion.papers.replication import Paper

CATALOGUE_ID = "gorecki2013"
SAMPLES = 50
HELD_OUT = Design.of("sequential", [*SCHEMES.values(), *RULES], folds=10, inner_folds=FOLDS, seed=1)

_KEY = ["dataset", "repetition"]
_STEPS = ["steps", "kept_steps"]
# Counts of wrong rows: of the base learner, then of its scheme.
_WRONG = {rows: [f"base_wrong_{rows}", f"wrong_{rows}"] for rows in ("sample", "left_out", "all")}
_COLUMNS = {
    "errors": columns(HELD_OUT)["errors"],
    "steps": [*_KEY, "fold", "learner", *_STEPS],
    "bootstrap": [*_KEY, "protocol", "learner", *_STEPS, "rows", "left_out_rows"]
    + [name for pair in _WRONG.values() for name in pair],
    "apparent": [*_KEY, "learner", *_STEPS, "rows", *_WRONG["all"]],
}
_LEVELS = 6  # About how many steps a sample's chain takes before the last of its schemes stops, step 0 included.


def _job(data: Dataset, repetition: int) -> Job[Mapping[str, list[Row]]]:
    parts = yield [_sample(data, repetition), *([_apparent(data), _held_out(data)] if repetition == 1 else [])]
    key = {"dataset": data.name, "repetition": repetition}
    return {name: [key | row for row in rows] for part in parts for name, rows in part.items()}


def _sample(data: Dataset, repetition: int) -> Job[dict[str, list[Row]]]:
    split = bootstrap(len(data), seed=repetition)
    stopped = yield from _resubstitute(data, split.train, {"published": split.test, "literal": split.train})
    scored = {"sample": split.train, "left_out": split.test, "all": np.arange(len(data))}
    rows = [
        {"protocol": protocol, "left_out_rows": len(split.test)} | _row(data, descent, scored)
        for protocol, descents in stopped.items()
        for descent in descents
    ]
    return {"bootstrap": rows}


def _apparent(data: Dataset) -> Job[dict[str, list[Row]]]:
    """The resubstitution error on the whole set, which the literal protocol's samples then correct for optimism."""
    everything = np.arange(len(data))
    stopped = yield from _resubstitute(data, everything, {"literal": everything})
    return {"apparent": [_row(data, descent, {"all": everything}) for descent in stopped["literal"]]}


def _resubstitute(data: Dataset, train: Ints, stop_on: Mapping[str, Ints]) -> Job[dict[str, list[Descent]]]:
    """The five schemes trained on `train`, once for each set of rows to stop on."""
    stopped = {protocol: [Descent(final, rows) for final in HELD_OUT.pool] for protocol, rows in stop_on.items()}
    chain = Chain(HELD_OUT.pool, data, Split(train, np.arange(len(data))))
    _require(data, (yield from descend(data, [chain], [each for five in stopped.values() for each in five])))
    return stopped


def _row(data: Dataset, descent: Descent, scored: Mapping[str, Ints]) -> Row:
    row = {"learner": descent.final.name, "steps": descent.steps, "kept_steps": descent.best_step, "rows": len(data)}
    mistakes = decide(np.array([descent.first, descent.best])) != data.labels
    for name, rows in scored.items():
        row |= dict(zip(_WRONG[name], mistakes[:, rows].sum(axis=1).tolist(), strict=True))
    return row


def _held_out(data: Dataset) -> Job[dict[str, list[Row]]]:
    repetition = yield from run_repetition(HELD_OUT, data, 1)
    tables = repetition.rows()
    _require(data, {row["learner"]: row["message"] for row in tables["failures"]})
    steps = [
        repetition.key(index)
        | {"learner": HELD_OUT.finals[each.name].name}
        | dict(zip(_STEPS, each.steps, strict=True))
        for index, run in enumerate(repetition.folds)
        for each in run.predictions
        if each.steps is not None
    ]
    return {"errors": tables["errors"], "steps": steps}


def _require(data: Dataset, failures: Mapping[str, str]) -> None:
    """With a learner left out, the figures would not be the paper's method's."""
    for name, reason in failures.items():
        raise FitError(f"The replication needs all five learners, and {name} failed on {data.name}: {reason}")


def _fits(data: Dataset, repetition: int) -> dict[str, int]:
    once = HELD_OUT.fit_counts()["LDC"] + _LEVELS if repetition == 1 else 0
    return dict.fromkeys(SEQUENTIAL_NAMES, _LEVELS + once)


def _cpu_seconds(data: Dataset, repetition: int) -> float:
    """A fit's cost is a fixed part and a part that grows with the data."""
    return sum(_fits(data, repetition).values()) * (3.5e-3 + 2e-7 * data.values.size)


PAPER = Paper(
    name="sequential-combining",
    catalogue_id=CATALOGUE_ID,
    repeats=SAMPLES,
    settings=HELD_OUT.to_json() | {"samples": SAMPLES, "max_steps": MAX_STEPS},
    columns=_COLUMNS,
    job=_job,
    fits=_fits,
    cpu_seconds=_cpu_seconds,
)
