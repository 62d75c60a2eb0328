"""`wekafusion fit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekafusion.cli import options
from wekafusion.cli.running import running
from wekafusion.cli.terminal import say
from wekafusion.errors import printable
from wekafusion.files import check_output
lazy from wekafusion import jvm
lazy from wekafusion.data import load
lazy from wekafusion.engine import Engine
lazy from wekafusion.estimators import FusionClassifier
lazy from wekafusion.estimators.inputs import read_training


def fit(
    data: Annotated[str, Argument(help="A data file, or the name of a set in the catalogue.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    target: options.Class = None,
    keep: options.Keep = None,
    data_dir: options.DataDir = None,
    learners: options.Learners = "paper",
    add: options.Add = None,
    method: Annotated[str, Option(metavar="NAME", help="Any method of compare.")] = "weighted-vote-scott-knott",
    include: Annotated[
        list[str] | None, Option(metavar="NAME", help="Put a learner in the group, whatever the test says.")
    ] = None,
    exclude: Annotated[list[str] | None, Option(metavar="NAME", help="Keep a learner out of the group.")] = None,
    inner_folds: Annotated[int, Option(min=2, help="The folds that choose and weigh the members.")] = 10,
    alpha: options.Alpha = 0.05,
    criterion: options.Criterion = "error",
    show_members: Annotated[bool, Option("--show-members", help="Also print the members' rules and trees.")] = False,
    classpath: options.Classpath = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = None,
    cache_dir: options.CacheDir = None,
    no_cache: options.NoCache = False,
) -> None:
    """Train one model on all rows, show who is in it and why, and save it."""
    check_output(output, [data, *(classpath or ())])
    with running(jobs, scheduler, time_limit, cache_dir, no_cache) as settings:
        jvm.add_classpath(*classpath or ())
        training = read_training(load(data, target, keep=keep or (), data_dir=data_dir))
        pool = [learners, *(add or ())]
        model = FusionClassifier(
            pool, method, alpha=alpha, cv=inner_folds, criterion=criterion, include=include, exclude=exclude
        )
        with Engine(**settings) as engine:
            model.fit_on(engine, training)
    model.save(output)
    print(printable(model.summary()))
    if show_members:
        for member in model.members_.values():
            print("\n" + printable(str(member).expandtabs()))
    say(f"The model is in {output}. Fits: {engine.counts['run']} run, {engine.counts['cached']} from the cache.")
