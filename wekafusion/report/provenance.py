"""The parts of a report that suit every kind of results: what they cover, and what is needed to repeat them."""

import json
from collections import Counter
from typing import Any

import pandas as pd

from wekafusion.data.wording import counted
from wekafusion.experiment import Results
from wekafusion.report.document import Block, Paragraph, Section, Table

_MOST_FAILURES = 10  # Rows in the terminal.


def coverage(results: Results, unit: str = "repetition") -> str:
    """How many data sets and repetitions the results hold, as a phrase."""
    counts = Counter(len(facts["repetitions"]) for facts in results.run["datasets"].values())
    sets = counted(len(results.datasets), "data set")
    if len(counts) == 1:
        return f"{sets}, {counted(max(counts), unit)}{' each' if len(results.datasets) > 1 else ''}"
    parts = [f"{number} with {counted(repeats, unit)}" for repeats, number in sorted(counts.items(), reverse=True)]
    return f"{sets} ({', '.join(parts)})"


def failures(results: Results) -> list[Block]:
    """Which learners failed where and why, or nothing. It reads the table `failures`."""
    groups = results.failures.groupby(["dataset", "learner"], sort=False).message
    frame = groups.agg(["size", "first"]).reset_index().set_axis(["data set", "learner", "folds", "reason"], axis=1)
    if frame.empty:
        return []
    caption = "Failed fits. Where a learner of the pool failed, every method did without it."
    rest = len(frame) - _MOST_FAILURES
    note = f"And {rest} more, which failures.csv in the result folder lists." if rest > 0 else ""
    short = frame.head(_MOST_FAILURES).assign(reason=lambda rows: rows.reason.str.slice(0, 200))
    return [
        Table("failures", caption, short, note=note, keys=2, only="terminal"),
        Table("failures", caption, frame, keys=2, only="files"),
    ]


def datasets(results: Results) -> Table:
    names = {"class": "class column", "missing_percent": "missing %"}
    shown = ("class", "rows", "classes", "numeric", "nominal", "missing_percent")
    rows = [
        {"data set": name}
        | {names.get(key, key): facts[key] for key in shown}
        | {"repetitions": len(facts["repetitions"]), "SHA-256": facts["sha256"][:12]}
        for name, facts in results.run["datasets"].items()
    ]
    note = "The hash covers the schema, values and weights that the learners saw. run.json has all of it."
    return Table("datasets", "The data sets.", pd.DataFrame(rows), format=".1f", note=note, only="files")


def section(results: Results, *first: Block) -> Section:
    """The data, settings and versions, after the blocks in `first`."""
    notices = [f"{name}: {notice}" for name, facts in results.run["datasets"].items() for notice in facts["notices"]]
    return Section(
        "Settings and versions",
        [
            *first,
            datasets(results),
            *(Paragraph(f"Notice: {notice}", only="files") for notice in notices),
            _pairs("settings", "The settings.", ("setting", "value"), results.settings),
            _pairs("software", "The software that ran the fits.", ("software", "version"), results.run["software"]),
        ],
    )


def _pairs(name: str, caption: str, headers: tuple[str, str], values: dict[str, Any]) -> Table:
    def text(value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(map(text, value))
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    rows = []
    for key, value in values.items():
        if isinstance(value, dict):
            rows += [(f"{key}: {inner}", text(each)) for inner, each in value.items()]
        else:
            rows.append((key, text(value)))
    return Table(name, caption, pd.DataFrame(rows, columns=list(headers)), only="files")
