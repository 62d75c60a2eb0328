"""`wekafusion replicate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekafusion.cli import options
from wekafusion.cli.running import duration, running
from wekafusion.cli.terminal import say
lazy from wekafusion import report
lazy from wekafusion.engine import Engine
lazy from wekafusion.papers import Replication, find_paper


def replicate(
    paper: Annotated[str, Argument(help="selective-fusion or sequential-combining.")],
    only: Annotated[str, Option(metavar="SET,SET", help="Only these data sets.", show_default=False)] = "",
    repeats: Annotated[int | None, Option(metavar="N", help="Only the first N repetitions or samples.")] = None,
    data_dir: options.DataDir = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The result folder to make or add to. Default: results/PAPER.")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = None,
    cache_dir: options.CacheDir = None,
    no_cache: options.NoCache = False,
) -> None:
    """Rerun a paper and set our figures beside the published ones."""
    folder = out or Path("results", paper)
    with running(jobs, scheduler, time_limit, cache_dir, no_cache) as settings:
        names = [name.strip() for name in only.split(",") if name.strip()]
        replication = Replication(find_paper(paper), folder, names, repeats, data_dir)
        with Engine(**settings) as engine:
            say(
                f"{len(replication.pairs)} (data set, repetition) pairs to run; {replication.present} are in {folder}. "
                f"Expected time: about {duration(replication.cpu_seconds / engine.cores)} on {engine.cores} cores, "
                "less where fits are cached."
            )
            results = replication.run(engine)
    report.show(results)
    report.save(results, folder)
    say(f"The results and report.html are in {folder}.")
