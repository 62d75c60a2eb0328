"""The report's sections over all data sets: averages, ranks and their tests, and cost."""

from functools import partial
from typing import Any

import pandas as pd

from wekafusion.data.wording import counted
from wekafusion.experiment import Results
from wekafusion.experiment.analysis import REFERENCE, Analysis
from wekafusion.experiment.significance import ERROR_FLOOR
from wekafusion.experiment.verdict import joined
from wekafusion.report.document import Block, Cell, Figure, Paragraph, Section, Table, p_text
from wekafusion.report.plots import cost, critical_difference, style
from wekafusion.report.within import BEST, BRIEF, PARTIAL, on_screen, role_breaks


def section(analysis: Analysis) -> Section:
    blocks: list[Block] = [_overall(analysis), *_versus(analysis)]
    test = analysis.friedman
    if test is not None:
        datasets, entries = analysis.complete.shape
        differ = test.p <= analysis.alpha
        p = p_text(test.p)
        text = (
            f"Friedman's test on the ranks of {entries} entries over {datasets} data sets: chi-squared "
            f"{test.statistic:.2f}, p {'< ' + p[1:] if p.startswith('<') else '= ' + p}. "
        ) + (
            f"The ranks differ, and Nemenyi's critical difference is {test.critical_difference:.2f}."
            if differ
            else "It finds no difference among them."
        )
        caption = f"Mean ranks by {analysis.measure.label}; 1 is best. " + (
            f"Entries joined by a bar are within Nemenyi's critical difference (CD) at alpha {analysis.alpha:g}."
            if differ
            else "Friedman's test finds no difference, so one bar joins them all."
        )
        ranks = pd.Series(test.mean_ranks, analysis.complete.columns)
        draw = partial(critical_difference.draw, ranks, test.critical_difference, differ, analysis.reference)
        size = critical_difference.size(ranks, test.critical_difference, differ)
        blocks += [Paragraph(text), Figure("critical-difference", caption, draw, size)]
    return Section("Across data sets", blocks)


def _scope(analysis: Analysis) -> str:
    left_out = [name for name in analysis.scores if name not in analysis.complete.index]
    return f" Left out, since {analysis.reference} has no mean there: {joined(left_out)}." if left_out else ""


def _average_name(analysis: Analysis) -> str:
    return analysis.average.replace("_", " ")


def _overall(analysis: Analysis) -> Table:
    table = analysis.across
    columns: dict[str, Any] = {"method": table.index}
    for name in dict.fromkeys([analysis.average, "mean", "rank"]):
        values = table[name]
        best = list(values.index[values == values.min()]) if name == "rank" else analysis.best(values)
        columns["mean rank" if name == "rank" else name.replace("_", " ")] = [
            Cell(value, PARTIAL if pd.isna(value) else "", entry in best) for entry, value in values.items()
        ]
    floor = f"The geometric mean counts an error below {ERROR_FLOOR} as {ERROR_FLOOR}."
    return Table(
        "overall",
        f"Average {analysis.measure.label} and rank over {counted(len(analysis.complete), 'data set')}.",
        pd.DataFrame(columns),
        {"mean rank": ".2f"},
        format=analysis.measure.format,
        bold=BEST,
        marks={PARTIAL: "Failed on some data set, so an average would not be comparable"},
        note=((floor if analysis.average == "geometric_mean" else "") + _scope(analysis)).strip(),
        breaks=role_breaks(analysis),
    )


def _versus(analysis: Analysis) -> list[Table]:
    table = analysis.across
    if len(table) < 2:
        return []
    counts = table[["wins", "ties", "losses", "significant_wins", "significant_losses"]].astype(object)
    counts[table.outcome == REFERENCE] = None
    frame = counts.set_axis(["wins", "ties", "losses", "sig. wins", "sig. losses"], axis=1)
    frame.insert(0, "method", table.index)
    frame = frame.assign(**{"p": table.p, "Holm p": table.p_holm, "result": table.outcome.map(BRIEF)})
    note = (
        "Wins, ties and losses count data sets by their means; the significant ones are by the t-test within each. "
        f"The p-values and the result are by Wilcoxon's signed-rank test, at alpha {analysis.alpha:g}."
    )
    if (table.datasets < len(analysis.scores)).any():
        note += " Each row counts only the data sets on which both have a mean."
    caption = f"Each entry against {analysis.reference}, in {analysis.measure.label}."
    versus = partial(Table, "wins-and-losses", caption, formats={"p": "p", "Holm p": "p"})
    shown, left_out = on_screen(analysis)
    brief = frame.loc[shown].drop(columns="p")
    return [
        versus(brief, note=note + left_out, breaks=role_breaks(analysis, shown), only="terminal"),
        versus(frame, note=note, breaks=role_breaks(analysis), only="files"),
    ]


def cost_section(results: Results, analysis: Analysis) -> Section:
    if analysis.view.measure == "cpu_seconds":
        analysis = results.analysis(reference=analysis.reference)
    complete, label = analysis.complete, analysis.measure.label
    if complete.empty:
        return Section("Cost", [])
    many = len(complete) > 1
    name = f"{_average_name(analysis)} {label}" if many else label
    points = pd.DataFrame(
        {
            "role": pd.Series(analysis.roles),
            "value": analysis.across[analysis.average] if many else complete.iloc[0],
            "seconds": results.means("cpu_seconds").loc[complete.index].mean(),
        }
    ).loc[complete.columns]
    about = (
        "A method's time is that of all the fits it would need for one outer fold if run alone, inner folds included"
        f"{', averaged over the data sets' if many else ''}. Times come from the machine that first ran each fit."
    )
    absent = [entry for entry in analysis.entries if entry not in points.index]
    about += f" Not shown, because of failed fits: {joined(absent)}." if absent else ""
    about += _scope(analysis)
    frame = points.reset_index().set_axis(["method", "role", name, "CPU seconds"], axis=1)
    draw = partial(cost.draw, points, name, analysis.measure)
    caption = f"{name[0].upper()}{name[1:]} against cost."
    size = (max(style.WIDTH, style.inches(points.index) + 4.5), max(3.0, 1.0 + style.LINE * len(points)))
    return Section(
        "Cost",
        [
            Figure("cost", f"{caption} The steps join the entries that nothing cheaper beats. {about}", draw, size),
            Table("costs", caption, frame, {name: analysis.measure.format}, note=about, only="files"),
        ],
    )
