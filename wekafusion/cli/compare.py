"""`wekafusion compare`."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekafusion.cli import options
from wekafusion.cli.running import duration, running
from wekafusion.cli.terminal import say
from wekafusion.errors import InputError
lazy from wekafusion import experiment, jvm, report
lazy from wekafusion.engine import Progress
lazy from wekafusion.experiment.design import Design
lazy from wekafusion.experiment.folder import check_folder
lazy from wekafusion.experiment.sources import expand
lazy from wekafusion.experiment.view import View

LONG_RUN_SECONDS = 120


def compare(
    data: Annotated[list[str], Argument(help="Data files, folders of them, or names from the catalogue.")],
    target: options.Class = None,
    keep: options.Keep = None,
    data_dir: options.DataDir = None,
    learners: options.Learners = "paper",
    add: options.Add = None,
    methods: Annotated[
        str | None, Option(metavar="NAME,NAME", help="Default: the paper's ten, cawpe and greedy.")
    ] = None,
    against: Annotated[
        list[str] | None, Option(metavar="COMMAND", help="Run a WEKA command line as a rival on the same folds.")
    ] = None,
    classpath: options.Classpath = None,
    folds: Annotated[int, Option(help="Outer folds, which score the methods.")] = 10,
    inner_folds: Annotated[int, Option(help="Inner folds, which choose and weigh the members.")] = 10,
    repeats: Annotated[int, Option(help="Repetitions of the cross-validation.")] = 1,
    seed: Annotated[int, Option(help="The seed of the first repetition's folds.")] = 1,
    alpha: options.Alpha = 0.05,
    criterion: options.Criterion = "error",
    share_folds: Annotated[
        bool, Option("--share-folds", help="Use the other outer folds as inner folds: under half the fits.")
    ] = False,
    measure: options.Measure = "error",
    test: options.Test = "corrected",
    out: Annotated[Path | None, Option(metavar="DIR", help="Write the results and a report here.")] = None,
    probabilities: Annotated[
        bool, Option("--probabilities", help="Also write each row's out-of-fold probabilities to --out.")
    ] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = None,
    cache_dir: options.CacheDir = None,
    no_cache: options.NoCache = False,
) -> None:
    """Cross-validate a pool of learners and the methods that combine it."""
    with running(
        jobs, scheduler, time_limit, cache_dir, no_cache, _hint(folds, inner_folds, share_folds, methods)
    ) as engine:
        View(measure, test)  # Refuses a wrong name before any fit.
        jvm.add_classpath(*classpath or ())
        if out is not None:
            check_folder(out, [source for _, source in expand(data)])
        elif probabilities:
            raise InputError("--probabilities needs --out, the folder to write them to.")
        results = experiment.compare(
            data,
            [learners, *(add or ())],
            methods,
            against=against or (),
            target=target,
            keep=keep or (),
            data_dir=data_dir,
            folds=folds,
            inner_folds=inner_folds,
            repeats=repeats,
            seed=seed,
            alpha=alpha,
            criterion=criterion,
            share_folds=share_folds,
            probabilities=probabilities,
            **engine,
        )
    report.show(results, measure, test)
    if out is not None:
        report.save(results, out, measure, test)
        say(f"The results and report.html are in {out}.")


def _hint(folds: int, inner_folds: int, shared: bool, methods: str | None) -> Callable[[Progress], None]:
    """Mention --share-folds once, as soon as the run is known to be long and the option to save much of it."""
    start = time.monotonic()
    said = shared or folds < 3

    def watch(state: Progress) -> None:
        nonlocal said
        elapsed = time.monotonic() - start
        if said or elapsed < 20 or elapsed + (state.seconds_left or 0) < LONG_RUN_SECONDS:
            return
        said = True
        plans = (
            Design.of("J48", methods, folds=folds, inner_folds=inner_folds, share_folds=on) for on in (True, False)
        )
        fewer, usual = (plan.fit_counts()["J48"] for plan in plans)
        if fewer < 0.8 * usual:
            saved = duration((elapsed + (state.seconds_left or 0)) * (1 - fewer / usual))
            say(f"Tip: --share-folds needs {fewer} fits a learner in place of {usual}, and would save about {saved}.")

    return watch
