"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Class = Annotated[
    str | None, Option("--class", metavar="NAME", help="The class column. Default: KEEL's output, else the last.")
]
Keep = Annotated[
    list[str] | None, Option(metavar="NAME", help="Keep a column that looks like free text or an identifier.")
]
DataDir = Annotated[Path | None, Option(metavar="DIR", help="Take the catalogue's files from here; fetch nothing.")]

Learners = Annotated[str, Option(metavar="POOL|NAME,NAME", help="A named pool, or learners' names.")]
Add = Annotated[list[str] | None, Option(metavar="COMMAND", help="Put a WEKA command line in the pool.")]
Classpath = Annotated[
    list[Path] | None, Option(metavar="PATH", help="A jar, a class folder or an unzipped WEKA package of yours.")
]
Alpha = Annotated[float, Option(help="The significance level.")]
Criterion = Annotated[
    str, Option(metavar="NAME", help="What selection and weights follow: error, balanced_error or brier.")
]
Measure = Annotated[
    str,
    Option(
        metavar="NAME",
        help="What the tables and tests compare: error, balanced_accuracy, auc, log_loss, brier, kappa, cpu_seconds "
        "or members.",
    ),
]
Test = Annotated[
    str,
    Option(metavar="NAME", help="The t-test within a data set: corrected, or plain as in the Selective Fusion paper."),
]

Jobs = Annotated[int | None, Option(metavar="N", help="Cores to use. Default: all.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run the fits on this Dask cluster.")]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="A fit that takes longer is stopped, and fails.")]
CacheDir = Annotated[Path | None, Option(metavar="DIR", help="Where fits are kept. Default: your cache folder.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor keep fits.")]

Model = Annotated[Path, Argument(help="A model file that fit wrote.")]
Trust = Annotated[
    list[str] | None, Option(metavar="CLASS", help="Let the model file load a class that is not on the allow-list.")
]
