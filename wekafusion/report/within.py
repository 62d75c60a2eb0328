"""The report's section on each data set alone: means, and t-tests against the reference."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from wekafusion.experiment import Results
from wekafusion.experiment.analysis import BETTER, REFERENCE, UNDECIDED, UNTESTED, WORSE, Analysis
from wekafusion.experiment.view import T_TESTS
from wekafusion.report.document import Block, Cell, Figure, Place, Section, Table
from wekafusion.report.plots import differences, style

PARTIAL = "!"
BEST = "The best is in bold."
BRIEF = {BETTER: BETTER, WORSE: WORSE, REFERENCE: "(ref.)", UNDECIDED: "", UNTESTED: "n/a"}
_MARKS = {BETTER: "+", WORSE: "-"}
_FEW_DATASETS = 6  # Up to this many stand side by side. More go down the page.
_LARGE_POOL = 20  # Of a larger pool, the terminal's further tables show only the best learners.
_BEST_FEW = 10


def section(results: Results, analysis: Analysis) -> Section:
    if len(analysis.scores) > 1:
        means = [_means(analysis, *on_screen(analysis), "terminal"), _means(analysis, analysis.entries, "", "files")]
        return Section("On each data set", [*means, _tests(analysis)])
    blocks: list[Block] = [_summary(results, analysis), _tests(analysis)]
    tested = analysis.within.dropna(subset="p")
    if len(tested):
        caption = (
            f"Difference in {analysis.measure.label} from {analysis.reference}, with {100 - 100 * analysis.alpha:g}% "
            "intervals. The intervals lack Holm's correction; a diamond marks what is significant with it."
        )
        size = (style.WIDTH, 0.8 + style.LINE * len(tested))
        blocks.append(Figure("differences", caption, partial(differences.draw, tested, analysis), size))
    return Section("Results", blocks)


def on_screen(analysis: Analysis) -> tuple[list[str], str]:
    """The entries for the terminal's tables that follow the averages, and a note if those are not all."""
    learners = [name for name, role in analysis.roles.items() if role == "learner" and name != analysis.reference]
    if len(learners) <= _LARGE_POOL:
        return list(analysis.entries), ""
    averages = analysis.across[analysis.average][learners]
    hidden = averages.sort_values(ascending=not analysis.measure.higher_is_better, kind="stable").index[_BEST_FEW:]
    note = f" The {len(hidden)} learners with the worst averages are left out here; the report of --out has them all."
    return [name for name in analysis.entries if name not in hidden], note


def role_breaks(analysis: Analysis, entries: Sequence[str] | None = None) -> list[int]:
    """The places among the entries, or some of them, at which the learners and the rivals start."""
    roles = [analysis.roles[name] for name in entries or analysis.entries]
    return [place for place in range(1, len(roles)) if roles[place] != roles[place - 1]]


def _how(analysis: Analysis) -> str:
    return f"{T_TESTS[analysis.view.test]}, Holm's correction within the data set, alpha {analysis.alpha:g}"


def _marks(analysis: Analysis) -> dict[str, str]:
    return {
        **{mark: f"Significantly {outcome} than {analysis.reference}" for outcome, mark in _MARKS.items()},
        PARTIAL: "Failed in some or all folds: a mean of the others is not comparable, and is not tested",
    }


def _mean_cells(analysis: Analysis, marked: bool) -> list[Cell]:
    """The mean in each row of `within`. The best on each data set is bold."""
    best = {name: analysis.best(means) for name, means in analysis.means.iterrows()}
    return [
        Cell(mean, PARTIAL if failed else _MARKS.get(outcome, "") if marked else "", method in best[dataset])
        for dataset, method, mean, failed, outcome in analysis.within[
            ["dataset", "method", "mean", "failed", "outcome"]
        ].to_numpy()
    ]


def _summary(results: Results, analysis: Analysis) -> Table:
    table, label = analysis.within, analysis.measure.label
    columns: dict[str, Any] = {"method": table.method, label: _mean_cells(analysis, marked=False), "sd": table.sd}
    if results.settings["methods"] and analysis.view.measure != "members":
        members = results.analysis("members").within["mean"]
        columns["members"] = members.where(table.method.isin(results.settings["methods"]))
    caption, note = f"Mean {label} over the folds.", ""
    if len(table) > 1:
        columns |= {"diff.": table.difference, "Holm p": table.p_holm}
        columns["result"] = table.outcome.map(BRIEF)
        caption = f"Mean {label} over the folds, and the difference from {analysis.reference}."
        note = f"Better and worse mean significantly so: {_how(analysis)}."
    return Table(
        "means",
        caption,
        pd.DataFrame(columns),
        {"members": ".1f", "diff.": f"+{analysis.measure.format}", "Holm p": "p"},
        format=analysis.measure.format,
        marks=_marks(analysis),
        bold=BEST,
        note=note,
        breaks=role_breaks(analysis),
    )


def _means(analysis: Analysis, entries: Sequence[str], left_out: str, only: Place) -> Table:
    cells, width = _mean_cells(analysis, marked=True), len(analysis.entries)
    frame = pd.DataFrame([cells[start : start + width] for start in range(0, len(cells), width)])
    frame = frame.set_axis(list(analysis.scores)).set_axis(analysis.entries, axis=1)[list(entries)]
    few = len(frame) <= _FEW_DATASETS
    frame = frame.T if few else frame
    frame.insert(0, "method" if few else "data set", frame.index, allow_duplicates=True)
    note = f"Without a mark, no significant difference from {analysis.reference} was found ({_how(analysis)})."
    return Table(
        "means",
        f"Mean {analysis.measure.label} on each data set.",
        frame,
        format=analysis.measure.format,
        marks=_marks(analysis),
        bold=BEST,
        note=note + left_out,
        breaks=role_breaks(analysis, entries) if few else (),
        only=only,
    )


def _tests(analysis: Analysis) -> Table:
    names = {"dataset": "data set", "p_holm": "Holm p", "outcome": "result"}
    frame = analysis.within.assign(mean=pd.Series(_mean_cells(analysis, marked=False))).drop(columns="failed")
    signed = f"+{analysis.measure.format}"
    return Table(
        "t-tests",
        f"Each test of {analysis.measure.label} against {analysis.reference}: {_how(analysis)}.",
        frame.rename(columns=names),
        dict.fromkeys(["difference", "low", "high"], signed) | {"p": "p", "Holm p": "p"},
        format=analysis.measure.format,
        marks=_marks(analysis),
        bold=BEST,
        note=f"Low and high bound the difference with {100 - 100 * analysis.alpha:g}% confidence, without Holm.",
        breaks=range(len(analysis.entries), len(frame), len(analysis.entries)),
        keys=2,
        folded=True,
        only="files",
    )
