"""The report of the replication of Górecki (2013)."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wekafusion.data import catalogue
from wekafusion.errors import InputError
from wekafusion.experiment import Results, significance
from wekafusion.experiment.view import View
from wekafusion.papers.sequential_combining import CATALOGUE_ID, published, summary
from wekafusion.papers.sequential_combining.summary import LEARNERS, LEFT_OUT, PROTOCOLS
from wekafusion.report import provenance
from wekafusion.report.document import Block, Code, Document, Figure, Paragraph, Section, Table
from wekafusion.report.plots import sequential_combining as plots
from wekafusion.report.plots.style import WIDTH

_PAPER = "paper"
_TITLES = {
    _PAPER: "paper",
    "published": "published (optimistic)",
    "literal": "literal, own estimate",
    LEFT_OUT: "literal, left-out rows",
    "held-out": "held-out",
}
_ABOUT = {
    "published": "Resubstitution posteriors. In each bootstrap sample the chain stops when the error on the left-out "
    "rows stops falling, and that error is reported. This is optimistic: it can never show a loss.",
    "literal": "As the paper's text reads: resubstitution posteriors, stopping on the resubstitution error. Its own "
    "estimate is the optimism-corrected bootstrap; beside that stands the same models' error on the left-out rows.",
    "held-out": "SequentialCombiningClassifier with its defaults, scored by a 10-fold cross-validation whose test "
    "labels it never sees. This is the protocol that says what to expect on new rows.",
}
_CHANGE = "Change in error from each base learner to its scheme, in per cent"


def document(results: Results, view: View) -> Document:
    if view != View():
        raise InputError("This replication is reported on the error rate with Wilcoxon's test, as the paper is.")
    trials = summary.trials(results)
    cells = summary.cells(trials)
    by_protocol = {protocol: cells[cells.protocol == protocol] for protocol in _TITLES if protocol != _PAPER}
    changes = {_PAPER: _wide(by_protocol["published"], "paper")}
    changes |= {protocol: _wide(rows, "relative_error") for protocol, rows in by_protocol.items()}
    listed = cells.loc[cells.protocol.isin(PROTOCOLS), ["protocol", "dataset", "learner", "relative_error"]]
    return Document(
        "Sequential combining in discriminant analysis (Górecki, 2013), replicated",
        _verdict(results, by_protocol, changes),
        [
            Section("Summary", _overview(by_protocol, changes)),
            Section("Tests and steps", [_tests(by_protocol), _steps(trials)]),
            *(_protocol(protocol, trials, changes) for protocol in PROTOCOLS),
            Section("Against the fixed rules", [_all_methods(results)]),
            Section("Data", [_data(results)]),
            provenance.section(results, Code("wekafusion replicate sequential-combining", only="files")),
        ],
        {"relative-errors.csv": lambda: listed},
    )


def _wide(cells: pd.DataFrame, value: str) -> pd.DataFrame:
    return cells.pivot(index="dataset", columns="learner", values=value)[LEARNERS]


def _by_learner(rows: Iterable[tuple[dict[str, str], Iterable[Any]]]) -> pd.DataFrame:
    return pd.DataFrame([keys | dict(zip(LEARNERS, values, strict=True)) for keys, values in rows], dtype=object)


def _verdict(results: Results, cells: dict[str, pd.DataFrame], changes: dict[str, pd.DataFrame]) -> str:
    mean = {protocol: table.to_numpy().mean() for protocol, table in changes.items()}
    alpha = results.settings["alpha"]
    pairs = [rows for _, rows in cells["held-out"].groupby("learner", sort=False)]
    adjusted = significance.holm([significance.wilcoxon(rows.combined, rows.base) for rows in pairs])
    findings: dict[str, list[str]] = {}
    for rows, p in zip(pairs, adjusted, strict=True):
        finding = _direction(rows.combined - rows.base) if p < alpha else "no clear difference"
        findings.setdefault(finding, []).append(rows.learner.iloc[0])
    found = " and ".join(f"{finding} for {', '.join(names)}" for finding, names in findings.items())
    return (
        f"{provenance.coverage(results, 'bootstrap sample')}. On these sets the paper reports a mean change in error "
        f"of {mean[_PAPER]:+.1f}%. Stopping on the test rows, which is optimistic, gives {mean['published']:+.1f}%. "
        f"Read literally, the method claims {mean['literal']:+.1f}% and gives {mean[LEFT_OUT]:+.1f}% on left-out rows. "
        f"On unseen rows the default estimator gives {mean['held-out']:+.1f}% "
        f"(median {np.median(changes['held-out']):+.1f}%); there, Wilcoxon's test with Holm's correction "
        f"(alpha {alpha:g}) finds {found}."
    )


def _direction(differences: pd.Series) -> str:
    """Which way the signed ranks lean."""
    changed = differences[differences != 0]
    return "a gain" if (np.sign(changed) * changed.abs().rank()).sum() < 0 else "a loss"


def _overview(cells: dict[str, pd.DataFrame], changes: dict[str, pd.DataFrame]) -> list[Block]:
    def across_sets(name: str, statistic: str) -> Table:
        rows = _by_learner(({"protocol": _TITLES[key]}, table.agg(statistic)) for key, table in changes.items())
        return Table(name, f"{_CHANGE}: the {statistic} over the data sets. Below 0 is a gain.", rows, format="+.2f")

    agreement = pd.DataFrame(
        [(_TITLES[protocol], len(rows), *summary.agreement(rows)) for protocol, rows in cells.items()],
        columns=["protocol", "cells", "correlation", "mean distance"],
    )
    boxes = {_TITLES[key].replace(", ", ",\n").replace(" (", "\n("): table for key, table in changes.items()}
    return [
        *(Paragraph(f"{protocol}: {text}") for protocol, text in _ABOUT.items()),
        across_sets("mean-ratios", "mean"),
        across_sets("median-ratios", "median"),
        Figure(
            "changes",
            f"{_CHANGE}, over the data sets. A notch is about a 95% interval for the median.",
            partial(plots.draw_changes, boxes),
            (WIDTH, 3.8),
        ),
        Table(
            "agreement",
            "Agreement with the paper's table of relative errors: Pearson's correlation, and the distance in points.",
            agreement,
            {"correlation": ".3f", "mean distance": ".1f"},
        ),
        Figure(
            "against-paper",
            "Each cell of the paper's table against ours. On the diagonal they agree.",
            partial(plots.draw_agreement, {_TITLES[protocol]: cells[protocol] for protocol in PROTOCOLS}),
            (WIDTH, 3.0),
        ),
    ]


def _tests(cells: dict[str, pd.DataFrame]) -> Table:
    printed = dict(zip(LEARNERS, published.WILCOXON_P, strict=True))
    rows = []
    for protocol, table in cells.items():
        pairs = {learner: table[table.learner == learner] for learner in LEARNERS}
        p_values = [significance.wilcoxon(pair.combined, pair.base) for pair in pairs.values()]
        for (learner, pair), p, adjusted in zip(pairs.items(), p_values, significance.holm(p_values), strict=True):
            counts = significance.wins_ties_losses(pair.combined, pair.base)
            paper = printed[learner] if protocol == "published" else np.nan
            rows.append((_TITLES[protocol], learner, "/".join(map(str, counts)), p, adjusted, paper))
    return Table(
        "wilcoxon",
        "Each scheme against its base learner over the data sets: wins, ties, losses and Wilcoxon's two-sided test.",
        pd.DataFrame(rows, columns=["protocol", "learner", "W/T/L", "p", "Holm", "paper's p"]),
        format=".2g",
        note="Holm's correction is over the five learners. The paper's p is for its 22 sets, uncorrected.",
        breaks=range(len(LEARNERS), len(rows), len(LEARNERS)),
        keys=2,
    )


def _steps(trials: pd.DataFrame) -> Table:
    rows: list[tuple[dict[str, str], Iterable[Any]]] = [
        ({"protocol": _PAPER, "steps": f"{statistic} tried"}, values) for statistic, values in published.STEPS.items()
    ]
    breaks = []
    for protocol in PROTOCOLS:
        breaks.append(len(rows))
        groups = trials[trials.protocol == protocol].groupby("learner", sort=False)
        rows += [({"protocol": protocol, "steps": f"{how} tried"}, groups.steps.agg(how)) for how in published.STEPS]
        rows.append(({"protocol": protocol, "steps": "mean kept"}, groups.kept_steps.mean()))
    note = "The steps tried include the last, which brought no gain and is dropped. None kept means the base learner."
    caption = "Steps, over all data sets and samples or folds."
    return Table("steps", caption, _by_learner(rows), format=".2f", note=note, breaks=breaks, keys=2)


def _protocol(protocol: str, trials: pd.DataFrame, changes: dict[str, pd.DataFrame]) -> Section:
    other, heading = (LEFT_OUT, "left out") if protocol == "literal" else (_PAPER, "paper")
    frame = pd.DataFrame(
        {
            header: changes[source][learner]
            for learner in LEARNERS
            for header, source in ((learner, protocol), (f"{learner} {heading}", other))
        }
    )
    frame.loc["mean"] = frame.mean()
    beside = "its own estimate, then on the left-out rows" if protocol == "literal" else "ours, then the paper's"
    scored = LEFT_OUT if protocol == "literal" else protocol
    slips = "The paper prints titanic's 3NN and TREE cells as positive; its means hold only if they are negative."
    blocks: list[Block] = [
        Paragraph(_ABOUT[protocol], only="files"),
        Table(
            f"relative-errors-{protocol}",
            f"{_CHANGE}, {protocol} protocol: {beside}.",
            frame.rename_axis("data set").reset_index(),
            format="+.1f",
            note=slips if other == _PAPER and "titanic" in frame.index else "",
            breaks=[len(frame) - 1],
            only="files",
        ),
        Table(
            f"relative-errors-{protocol}",
            f"{_CHANGE}: {_TITLES[scored]}.",
            changes[scored].rename_axis("data set").reset_index(),
            format="+.1f",
            only="terminal",
        ),
    ]
    over = "outer folds" if protocol == "held-out" else "bootstrap samples"
    for shown in dict.fromkeys([protocol, scored]):
        caption = f"Errors over the {over}: {_TITLES[shown]}. A notch is about a 95% interval for the median."
        draw = partial(plots.draw_errors, trials[trials.protocol == shown])
        blocks.append(Figure(f"errors-{shown}", caption, draw, plots.errors_size(len(frame) - 1)))
    return Section(f"Protocol: {_TITLES[protocol].partition(',')[0]}", blocks)


def _all_methods(results: Results) -> Table:
    errors = results.errors.pivot_table("error", "dataset", "method", sort=False)
    frame = pd.DataFrame(
        {
            "method": errors.columns,
            "geometric mean error": significance.geometric_mean(errors),
            "mean rank": significance.ranks(errors).mean(axis=0),
        }
    )
    return Table(
        "held-out-methods",
        "The schemes, the fixed rules on the same five learners, and each learner alone, on the held-out folds.",
        frame.sort_values("geometric mean error", kind="stable"),
        {"mean rank": ".1f"},
        note=f"An error below {significance.ERROR_FLOOR} counts as that in the geometric mean.",
    )


def _data(results: Results) -> Table:
    rows = []
    for name, facts in results.run["datasets"].items():
        version = catalogue.entry(name).versions[CATALOGUE_ID]
        ours = {"features": facts["numeric"] + facts["nominal"], "classes": facts["classes"], "rows": facts["rows"]}
        printed = {key: version.printed_counts.get(key) for key in ours}
        agrees = "not listed" if not version.printed_counts else "same" if printed == ours else "differs"
        rows.append({"data set": name, "in the paper": version.printed_name, **ours, "paper's counts": agrees})
    return Table("data", "The data sets, against the paper's table of them.", pd.DataFrame(rows), only="files")
