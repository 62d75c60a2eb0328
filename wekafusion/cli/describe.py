"""`wekafusion describe`: what was read from a file, and what was decided about it."""

import json
from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option
lazy from rich.cells import cell_len

from wekafusion.cli import options
from wekafusion.cli.terminal import say
from wekafusion.errors import notify, printable
lazy from wekafusion.data import description, read_table
lazy from wekafusion.data.description import Description
lazy from wekafusion.data.wording import counted, shown


def describe(
    data: Annotated[str, Argument(help="A data file, or the name of a set in the catalogue.")],
    target: options.Class = None,
    keep: options.Keep = None,
    data_dir: options.DataDir = None,
    as_json: Annotated[bool, Option("--json", help="Print the counts as JSON, and decisions as notices.")] = False,
) -> None:
    """Show what is read from a data file: its columns, its class, and what is left out or converted."""
    found = description.describe(read_table(data, data_dir=data_dir), target, keep or ())
    if not as_json:
        _show(found)
        return
    counts = {
        "rows": found.rows,
        "attributes": len(found.columns),
        "class": found.class_name,
        "class_counts": found.class_counts,
        "missing_cells": found.missing_cells,
    }
    print(json.dumps(counts, indent=2))
    for notice in found.notices:
        notify(notice)
    if found.refusal:
        say(f"Not usable as it is: {found.refusal}")


def _show(found: Description) -> None:
    sizes = (
        counted(found.rows, "row"),
        counted(len(found.columns), "column"),
        counted(found.missing_cells, "missing cell"),
    )
    print(f"{shown(found.name)}: {', '.join(sizes)}")
    if found.total_weight is not None:
        print(f"Rows have weights, which add up to {found.total_weight:g}.")
    columns = [(shown(each.name), each.kind, each.missing, each.distinct, each.use) for each in found.columns]
    _print_table(("Column", "Kind", "Missing", "Distinct", "Use"), columns)
    print(f"\nClass: {shown(found.class_name)}")
    if not found.refusal:
        _print_table(("Label", "Rows"), [(shown(label), count) for label, count in found.class_counts.items()])
    remarks = [*found.notices, *([f"Not usable as it is: {found.refusal}"] if found.refusal else [])]
    if remarks:
        print("", *map(printable, remarks), sep="\n")


def _print_table(titles: tuple[str, ...], rows: Sequence[tuple[str | int, ...]]) -> None:
    """Plain columns that are never wrapped or cut, with numbers to the right."""
    texts = [titles, *([cell if isinstance(cell, str) else f"{cell:,}" for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    print()
    for row in texts:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
        cells = zip(row, gaps, rows[0], strict=True)
        print("  ".join(text + gap if isinstance(first, str) else gap + text for text, gap, first in cells).rstrip())
