"""The report of the Selective Fusion replication: the paper's tables beside ours, then the standard report."""

from dataclasses import asdict, replace
from functools import partial

import pandas as pd

from wekafusion.data import catalogue
from wekafusion.experiment import Results
from wekafusion.experiment.significance import ERROR_FLOOR, geometric_mean
from wekafusion.experiment.view import View
from wekafusion.methods import PAPER_METHODS
from wekafusion.papers.selective_fusion import PAPER, published
from wekafusion.papers.selective_fusion.claims import SAMPLES, Claim, claims
from wekafusion.papers.selective_fusion.findings import Findings
from wekafusion.papers.selective_fusion.published import SHORT_NAMES
from wekafusion.report import compare, provenance
from wekafusion.report.document import Block, Cell, Document, Figure, Paragraph, Section, Table
from wekafusion.report.plots import pool_sizes

_KEY = (
    "ES is select-best, V vote, WV weighted-vote and SMT stacking; "
    "Tuk, Hsu and S&K are the groups of Tukey, Hsu and Scott-Knott."
)


def document(results: Results, view: View) -> Document:
    findings = Findings(results)
    judged = claims(findings)
    standard = compare.document(results, view)
    rest = [
        Section(section.title, [replace(block, only="files") for block in section.blocks])
        for section in standard.at("files").sections
    ]
    sections = [
        Section("What this covers", [Paragraph(_coverage(results)), *_failures(findings), _table_1(results)]),
        Section("Errors", [*_table_2(findings), _table_3(findings), _group_sizes(findings)]),
        Section("Pool size and cost", [*_figure_1(findings), _cost(findings)]),
        Section("The paper's claims", _claims(judged)),
        *rest,
    ]
    title = "Replication of Tsoumakas, Angelis and Vlahavas (2005), Selective Fusion"
    return replace(standard, title=title, verdict=_verdict(findings, judged), sections=sections)


def _coverage(results: Results) -> str:
    names = catalogue.names(PAPER.catalogue_id)
    pairs = len(names) * PAPER.repeats
    if len(results.pairs) == pairs:
        return f"The whole experiment: {provenance.coverage(results)}, with 10 outer and 10 inner folds."
    absent = [name for name in names if name not in results.datasets]
    return (
        f"A partial run: {len(results.pairs)} of the paper's {pairs} (data set, repetition) pairs, "
        f"on {provenance.coverage(results)}. The paper's averages and counts cover all of them."
        + (f" Not covered: {', '.join(absent)}." if absent else "")
    )


def _failures(findings: Findings) -> list[Block]:
    blocks = [block for block in provenance.failures(findings.results) if block.only == "terminal"]
    lost = [name for name in findings.results.datasets if name not in findings.errors.index]
    note = f"Left out of the paper's tables and claims, because a method failed there: {', '.join(lost)}."
    return [*blocks, *([Paragraph(note)] if lost else [])]


def _verdict(findings: Findings, judged: list[Claim]) -> str:
    means = findings.errors.apply(geometric_mean, result_type="reduce")
    whole = len(findings.results.pairs) == len(published.WEIGHTED_VOTE) * PAPER.repeats
    return (
        f"{'On' if whole else 'In this partial run, on'} {provenance.coverage(findings.results)}, "
        f"{sum(claim.holds for claim in judged)} of the paper's {len(judged)} claims hold. The geometric mean error is "
        f"{means['weighted-vote-scott-knott']:.4f} for weighted-vote-scott-knott and {means['stacking']:.4f} for "
        f"stacking. On average, weighted voting is {findings.against_published.abs().mean():.4f} from the published "
        "column."
    )


def _table_1(results: Results) -> Table:
    rows = []
    for name, facts in results.run["datasets"].items():
        version = catalogue.entry(name).versions[PAPER.catalogue_id]
        row: dict[str, object] = {"data set": name, "id": version.table1_id}
        for key, printed in version.printed_counts.items():
            header = key.replace("_percent", " %")
            row[header] = Cell(facts[key], "*" if round(facts[key], 2) != printed else "")
            row[f"{header} (paper)"] = printed if key == "missing_percent" else int(printed)
        rows.append(row)
    caption = "Table 1: the data sets as measured from the files, beside the paper's counts."
    marks = {"*": "Differs from the paper"}
    return Table("table-1", caption, pd.DataFrame(rows), format=".2f", marks=marks, only="files")


def _table_2(findings: Findings) -> list[Block]:
    errors = findings.errors[findings.results.settings["methods"]].rename(columns=SHORT_NAMES)
    errors.insert(list(errors).index("WV") + 1, "WV (paper)", pd.Series(published.WEIGHTED_VOTE))
    errors.loc["geometric mean"] = geometric_mean(errors)
    frame = errors.reset_index(names="data set")
    note = (
        f"{_KEY} Only WV's column of the published table is legible. Geometric means cover the sets shown, and count "
        f"an error below {ERROR_FLOOR} as {ERROR_FLOOR}."
    )
    caption = "Table 2: mean error over all folds."
    brief = frame[["data set", "ES", "V", "WV", "WV (paper)", "WV S&K", "SMT", "greedy"]]
    table = partial(Table, "table-2", caption, note=note, breaks=[len(frame) - 1])

    other = [("geometric mean", name, value) for name, value in published.GEOMETRIC_MEANS.items()]
    other += [("tic-tac-toe", name, value) for name, value in published.TIC_TAC_TOE.items()]
    cells = [(row, name, errors[SHORT_NAMES[name]].get(row), value) for row, name, value in other]
    legible = pd.DataFrame(cells, columns=["row", "method", "ours", "paper"])
    return [
        table(brief, only="terminal"),
        table(frame, only="files"),
        Table(
            "table-2-other-cells",
            "The other legible cells of Table 2.",
            legible,
            note="The published geometric mean covers all 40 sets. From its place it appears to be select-best's.",
            keys=2,
            only="files",
        ),
    ]


def _table_3(findings: Findings) -> Table:
    wins = findings.wins.sum(axis=0)
    rows = []
    for i, name in enumerate(PAPER_METHODS):
        ours = ["-" if i == j else f"{wins[i, j]:.1f}:{wins[j, i]:.1f}" for j in range(len(PAPER_METHODS))]
        rows += [
            [SHORT_NAMES[name], "ours", *ours],
            [SHORT_NAMES[name], "paper", *published.WINS_AND_LOSSES[name].values()],
        ]
    return Table(
        "table-3",
        "Table 3: data sets on which the row's method significantly wins:loses against the column's.",
        pd.DataFrame(rows, columns=["method", "source", *SHORT_NAMES.values()]),
        note="Plain paired t-test at 0.05 on each repetition's ten folds, averaged over the repetitions. "
        "The published table is rounded, and is not quite symmetric.",
        breaks=range(2, len(rows), 2),
        keys=2,
        only="files",
    )


def _group_sizes(findings: Findings) -> Table:
    frame = pd.DataFrame({"ours": findings.group_sizes.mean(), "paper": published.GROUP_SIZES})
    return Table("group-sizes", "Mean number of learners kept.", frame.reset_index(names="test"), format=".2f")


def _figure_1(findings: Findings) -> list[Block]:
    curves = findings.figure_1
    caption = "Figure 1: geometric mean error with pools of 3 to 10 learners."
    note = (
        "Within each data set and repetition, the learner with the largest test error is dropped first. This is the "
        "paper's protocol and the one use of test errors, so pools of fewer than 10 look better than they would in "
        "use. Selective fusion is the mean of the six selective methods."
    )
    return [
        Figure("figure-1", f"{caption} {note}", partial(pool_sizes.draw, curves), (6.5, 3.8)),
        Table("figure-1-values", caption, curves.reset_index(names="learners"), note=note),
    ]


def _cost(findings: Findings) -> Table:
    seconds = findings.seconds
    ratios = seconds.div(seconds["stacking"], axis=0)
    frame = pd.DataFrame(
        {
            "CPU s": seconds.mean(),
            "x vote": seconds.mean() / seconds["vote"].mean(),
            "x stacking": seconds.mean() / seconds["stacking"].mean(),
            "least on a set": ratios.min(),
        }
    )
    note = (
        "The fits that a method needs for one outer fold if run alone, averaged over the data sets. The last column is "
        "the smallest share of stacking's time on any one set. The paper's eq. 17 puts methods with inner folds at "
        "about 10 times the cost of voting, and its eq. 18 adds the meta learner to stacking's."
    )
    return Table(
        "cpu-time", "Section 6.1: measured CPU time.", frame.reset_index(names="method"), format=".2f", note=note
    )


def _claims(judged: list[Claim]) -> list[Block]:
    frame = pd.DataFrame(map(asdict, judged)).rename(columns={"text": "claim", "holds": "result"})
    frame["result"] = frame.result.map({True: "holds", False: "does not hold"})
    support = f"Support is the share of {SAMPLES} bootstrap samples of the data sets in which the claim holds."
    note = (
        "The figures are those of the inequality that is nearest to failing, or fails by most: geometric mean errors, "
        "counts of data sets, learners or CPU seconds. The claim needs the first below the second. The gap is their "
        f"difference, with its 95% bootstrap interval. {support} {_KEY} SF is the mean of the six selective methods."
    )
    table = partial(Table, "claims", "The claims, by the paper's section.", formats={"support": ".0%"}, keys=2)
    return [
        table(frame[["section", "claim", "result", "support"]], note=support, only="terminal"),
        table(frame, format="+.4f", note=note, only="files"),
    ]
