"""Fitting a table to a fixed width, for the terminal and LaTeX. Widths count terminal cells."""

import textwrap
from dataclasses import dataclass

from rich.cells import cell_len, chop_cells

from wekafusion.report.document import Column, Table

GAP = 2
_LEAST_TEXT = 26  # Text is not wrapped to less than this, which holds the longest method's name.
_LONGEST_WORD = 22  # A header's word beyond this is broken.


@dataclass(frozen=True)
class Placed:
    """A column with the width of its values, and the width kept beside them for marks."""

    column: Column
    width: int
    mark_width: int

    @property
    def span(self) -> int:
        return self.width + self.mark_width + GAP


def wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    return [part for line in textwrap.wrap(text, width) for part in chop_cells(line, width)] or [""]


def panels(table: Table, width: int) -> list[list[Placed]]:
    """The table's columns in as few panels as will hold them. Headers are wrapped first, then text."""
    columns = table.columns()
    widest = max((cell_len(cell.value) for column in columns for cell in column.cells), default=0)
    attempts = [(False, width), *((True, limit) for limit in range(min(widest, width), _LEAST_TEXT, -1))]
    for tight, limit in attempts:
        placed = [_place(column, tight, limit) for column in columns]
        if sum(each.span for each in placed) - GAP <= width:
            return [placed]
    placed = [_place(column, True, _LEAST_TEXT) for column in columns]
    keys = placed[: table.keys]
    result = [list(keys)]
    for column in placed[table.keys :]:
        if len(result[-1]) > len(keys) and sum(each.span for each in (*result[-1], column)) - GAP > width:
            result.append(list(keys))
        result[-1].append(column)
    return result


def _place(column: Column, tight: bool, limit: int) -> Placed:
    words = column.header.replace("-", "- ").split() if tight else [column.header]
    header = max(map(cell_len, words), default=1)
    values = max((cell_len(cell.value) for cell in column.cells), default=1)
    marks = max((len(cell.mark) + 1 for cell in column.cells if cell.mark), default=0)
    return Placed(column, min(max(values, min(header, _LONGEST_WORD) if tight else header, 1), limit), marks)
