"""`wekafusion report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekafusion.cli import options
from wekafusion.cli.terminal import say
lazy from wekafusion.experiment import Results
lazy from wekafusion.report import rebuild, save, show


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that compare or replicate wrote.")],
    measure: options.Measure = "error",
    test: options.Test = "corrected",
    reference: Annotated[
        str | None, Option(metavar="NAME", help="The method or learner to test all others against. Default: stacking.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write the report, with a copy of the results, here instead.")
    ] = None,
) -> None:
    """Print a folder's results, and write its report anew. This needs no Java and runs no fits."""
    results = Results.read(folder)
    show(results, measure, test, reference)
    if out is None or out.resolve() == folder.resolve():
        rebuild(folder, measure, test, reference)
    else:
        save(results, out, measure, test, reference)
    say(f"The report is {(out or folder) / 'report.html'}.")
