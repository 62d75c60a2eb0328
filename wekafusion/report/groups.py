"""The report's section on which learners were kept."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from wekafusion.experiment import Results
from wekafusion.experiment.membership import tests_run
from wekafusion.report.document import Block, Cell, Figure, Section, Table
from wekafusion.report.plots import kept as kept_plot
from wekafusion.report.plots import selection as selection_plot


def section(results: Results) -> Section:
    kept = results.kept()
    if kept.empty:
        return Section("Which learners were kept", [])
    tests = list(tests_run(results.settings))
    note = "A learner that failed in a fold was not kept there." if len(results.failures) else ""
    blocks = [_overall(results, kept, note), *_selection_figures(results, tests), *_kept_figures(kept, tests)]
    if len(results.datasets) > 1:
        frame = (100 * kept).reset_index(names=["data set", "kept by"], allow_duplicates=True)
        caption = "Per cent of the outer folds in which each learner was kept, on each data set."
        blocks.append(
            Table("kept-by-dataset", caption, frame, format=".0f", note=note, keys=2, folded=True, only="files")
        )
    return Section("Which learners were kept", blocks)


def _overall(results: Results, kept: pd.DataFrame, note: str) -> Table:
    shares = kept.groupby(level="chooser", sort=False).mean().T
    if len(results.datasets) == 1:
        folds = results.settings["folds"] * len(results.pairs)
        caption = f"In how many of the {folds} outer folds each learner was kept."
        frame = (folds * shares).round().astype(int)
    else:
        caption = "Per cent of the outer folds in which each learner was kept, averaged over the data sets."
        frame = 100 * shares
    rows = [[name, *values] for name, *values in frame.itertuples(name=None)]
    rows.append(["mean group size", *(Cell(size, format=".1f") for size in shares.sum())])
    table = pd.DataFrame(rows, columns=["learner", *shares.columns], dtype=object)
    return Table("kept", caption, table, format=".0f", note=note, breaks=[len(frame)])


def _selection_figures(results: Results, tests: list[str]) -> list[Block]:
    """The first outer fold of each data set, on as many figures as that takes."""
    if not tests:
        return []
    first = results.inner_errors.drop_duplicates("dataset")[["dataset", "repetition", "fold"]].to_numpy()
    pages = selection_plot.pages(list(first), list(results.settings["learners"]))
    loss = results.criterion.label
    filled = "scott-knott" if "scott-knott" in tests else tests[0]

    def draw(page: Sequence[Any], figure: Any) -> None:
        panels = {name: {test: results.selection(test, name, *fold) for test in tests} for name, *fold in page}
        selection_plot.draw(panels, filled, f"kept by {filled}", loss, figure)

    caption = (
        f"Selection in the first outer fold: each learner's mean {loss} over the inner folds, with each test's "
        "threshold. A test keeps the learners to the left of its line, and all of them where it has none."
    )
    return [
        Figure(
            "selection" if number == 1 else f"selection-{number}",
            caption if number == 1 else "Selection in the first outer fold, continued.",
            partial(draw, page),
            size,
        )
        for number, (page, size) in enumerate(pages, 1)
    ]


def _kept_figures(kept: pd.DataFrame, tests: list[str]) -> list[Block]:
    datasets, choosers = (list(kept.index.unique(level)) for level in ("dataset", "chooser"))
    if len(datasets) == 1:
        maps = {"map": ("kept", kept.droplevel("dataset"))}
    else:
        maps = {
            name: (f"kept by {name}", pd.DataFrame(kept.xs(name, level="chooser"))) for name in tests or choosers[:1]
        }
    return [
        Figure(
            f"kept-{name}",
            f"Per cent of the outer folds in which each learner was {what}.",
            partial(kept_plot.draw, shares, f"% of folds {what}"),
            kept_plot.size(shares),
        )
        for name, (what, shares) in maps.items()
    ]
