"""The `wekafusion` command. Each command imports what it needs only when it runs, so that --help is quick."""

import gc
from typing import Annotated

import typer

from wekafusion.cli import cache, compare, describe, export, fit, predict, replicate, report
from wekafusion.cli.terminal import guarded
from wekafusion.version import __version__

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(compare.compare)
app.command()(replicate.replicate)
app.command()(fit.fit)
app.command()(predict.predict)
app.command()(export.export)
app.command()(describe.describe)
app.command()(report.report)
app.add_typer(cache.app, name="cache")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"wekafusion {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Combine different classifiers: real WEKA learners, statistical selection and fusion."""


def main() -> None:
    try:
        with guarded():
            app(prog_name="wekafusion")
    finally:
        gc.freeze()  # The process is ending, so scanning for garbage would only delay that.
