"""`compare`: cross-validate a pool, the methods that combine it and any rivals, on the same folds."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from wekafusion.engine import Engine, Job, Progress
from wekafusion.errors import FitError, notify
from wekafusion.experiment.collect import Collector, columns
from wekafusion.experiment.design import Design
from wekafusion.experiment.probabilities import Spool
from wekafusion.experiment.repetition import Repetition, run_repetition
from wekafusion.experiment.results import Results
from wekafusion.experiment.sources import Source, open_sources
from wekafusion.learners import LearnerSpecs


def compare(
    data: Any,
    learners: LearnerSpecs = "paper",
    methods: str | Iterable[str] | None = None,
    *,
    against: LearnerSpecs = (),
    target: str | None = None,
    keep: Collection[str] = (),
    data_dir: str | os.PathLike[str] | None = None,
    folds: int = 10,
    inner_folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    alpha: float = 0.05,
    criterion: str = "error",
    share_folds: bool = False,
    probabilities: bool = True,
    jobs: int | None = None,
    scheduler: Any = None,
    time_limit: float | None = None,
    cache: bool | str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Results:
    """Cross-validate `methods` on a pool of `learners`, each learner alone, and the rivals in `against`.

    `data` is anything that `load` takes, a folder, or a list or dict of those; `target`, `keep` and `data_dir` go to
    `load`. Repetition r uses the folds that WEKA makes from seed `seed` + r - 1. Selection and weights follow
    `criterion`: "error", "balanced_error" or "brier". `share_folds` takes the other outer folds as inner folds, which
    more than halves the fits. `probabilities` keeps the out-of-fold probabilities, in temporary files. `jobs` is the
    number of cores, `scheduler` a Dask address or client, `time_limit` the seconds allowed for one fit, and `cache` a
    folder for fits, or True for the one that the commands use.
    """
    design = Design.of(
        learners,
        methods,
        against,
        folds=folds,
        inner_folds=inner_folds,
        repeats=repeats,
        seed=seed,
        alpha=alpha,
        criterion=criterion,
        share_folds=share_folds,
    )
    sources = open_sources(data, design, target=target, keep=keep, data_dir=data_dir)
    collector = Collector("compare", design.to_json(), columns(design), [source.name for source in sources])
    spool = Spool() if probabilities else None
    with Engine(jobs=jobs, scheduler=scheduler, cache=cache, time_limit=time_limit, progress=progress) as engine:
        for source in sources:
            for name, count in design.fit_counts().items():
                engine.costs.plan((source.name, name), count * repeats, source.cells)
        for repetition in engine.run(_jobs(design, sources)):
            collector.add(repetition.data, repetition.number, repetition.rows())
            if spool is not None:
                spool.add(repetition)
        results = collector.results(engine.counts)
    if spool is not None:
        results.probability_sources = {pair: partial(spool.table, pair) for pair in results.pairs}
    report_failures(results)
    return results


def _jobs(design: Design, sources: Sequence[Source]) -> Iterator[Job[Repetition]]:
    for source in sorted(sources, key=lambda source: -source.cells):
        data = source.load()
        for number in range(1, design.repeats + 1):
            yield run_repetition(design, data, number)


def report_failures(results: Results) -> None:
    """Say which learners were left out and why. If no learner of the pool ever worked, there is no result."""
    lines = []
    for (dataset, learner), rows in results.failures.groupby(["dataset", "learner"], sort=False):
        folds = results.settings["folds"] * len(results.run["datasets"][dataset]["repetitions"])
        lines.append(
            f"{dataset}: {learner} failed in {len(rows)} of {folds} folds and is left out there: {rows.message.iloc[0]}"
        )
    errors = results.errors
    if errors.error[errors.method.isin(results.settings["learners"])].isna().all():
        raise FitError("\n".join(["Every learner failed.", *lines]))
    for line in lines:
        notify(line)
