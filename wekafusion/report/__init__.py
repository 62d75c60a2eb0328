"""Results for people: the terminal, HTML, Markdown, CSV, LaTeX and plots.

A report is first built as a `Document` (document.py): a title, a verdict and sections of `Paragraph`, `Code`, `Table`
and `Figure` blocks. Each module in render/ then turns it into one format, and does all the escaping.

The module named after `results.run["kind"]` builds the document, with `document(results, view) -> Document`:

    def document(results, view):
        table = Table("sizes", "Mean group size.", frame, {"ours": ".2f"})
        figure = Figure("pools", "Error by pool size.", partial(draw_pools, frame), size=(6.5, 4))
        standard = compare.document(results, view)
        return replace(standard, title="...", sections=[Section("Groups", [table, figure]), *standard.sections])

A table becomes tables/NAME.{csv,md,tex}, and a figure figures/NAME.{pdf,png}. `only="files"` keeps a block off the
terminal. `Document.files` adds files at the top of the folder; name them in `_OUR_NAMES` in experiment/folder.py.
provenance.py has the parts that suit every kind: what the results cover, the failures, settings and versions.

Printing must not import matplotlib, so a `draw` function uses only the methods of the figure that it is given.
plots/style.py has the colours, and `label` for names from users' files.
"""

import os
from importlib import import_module
from pathlib import Path

from wekafusion.errors import InputError
from wekafusion.experiment import Results
from wekafusion.experiment import folder as disk
from wekafusion.experiment.view import View
from wekafusion.papers import NAMES as PAPERS
from wekafusion.report.document import Cell, Code, Document, Figure, Paragraph, Section, Table
from wekafusion.report.render import terminal
lazy from wekafusion.estimators.base import Estimator
lazy from wekafusion.report.model import document as model_document
lazy from wekafusion.report.render import files, html

__all__ = [
    "Cell",
    "Code",
    "Document",
    "Figure",
    "Paragraph",
    "Section",
    "Table",
    "build",
    "model_html",
    "rebuild",
    "results_html",
    "save",
    "show",
    "write_report",
]


def build(results: Results, measure: str = "error", test: str = "corrected", reference: str | None = None) -> Document:
    """The report as an object. It renders itself in a notebook, and so does each table or figure: `report[name]`."""
    kind = results.run["kind"]
    if kind not in ("compare", *PAPERS):
        raise InputError(f"This release cannot report results of the kind {kind!r}. Upgrade wekafusion.")
    return import_module(f"{__name__}.{kind.replace('-', '_')}").document(results, View(measure, test, reference))


def show(results: Results, measure: str = "error", test: str = "corrected", reference: str | None = None) -> None:
    """Print the results to standard output, in 80 columns."""
    print(terminal.render(build(results, measure, test, reference)), flush=True)


def results_html(results: Results) -> str:
    """What `show` prints, for a notebook."""
    return html.fragment(build(results).at("terminal"))


def model_html(model: Estimator) -> str:
    """A fitted model, for a notebook."""
    return html.fragment(model_document(model))


def save(
    results: Results,
    folder: str | os.PathLike[str],
    measure: str = "error",
    test: str = "corrected",
    reference: str | None = None,
) -> None:
    """Write the results and their report to a folder. If this fails, the folder stays as it was."""
    document = build(results, measure, test, reference)
    disk.fill(Path(folder), data=results.write, report=lambda stage: files.write(document, stage))


write_report = save  # Its name at the top of the package.


def rebuild(
    folder: str | os.PathLike[str], measure: str = "error", test: str = "corrected", reference: str | None = None
) -> Document:
    """Write the report of a result folder anew. The results in it are only read."""
    document = build(Results.read(folder), measure, test, reference)
    disk.fill(Path(folder), report=lambda stage: files.write(document, stage))
    return document
