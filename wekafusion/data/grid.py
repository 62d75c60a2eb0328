"""Finding the table in rows of text cells: the header may stand below a title, or be absent."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from wekafusion.data import limits, numerals
from wekafusion.data.inference import infer_fields
from wekafusion.data.table import Table
from wekafusion.data.wording import listed, miscount
from wekafusion.errors import InputError

Row = tuple[int, list[str]]  # the physical line on which it starts, and its cells

ROW_NAMES = "row names"  # the name given to a first column that R or pandas wrote without one

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 1_000_000
_BATCH_CELLS = 20_000


@dataclass(frozen=True)
class _Layout:
    names: list[str]  # an empty one where the header has none
    widths: set[int]  # how many cells a row may have; those beyond the names must be empty
    first: int  # the first data row, among the rows that are not empty
    notices: list[str]
    header: list[str] | None = None  # as typed, if no row of values could equal it


def sample(rows: Iterator[Row]) -> Iterator[Row]:
    """The first rows that are not empty: enough to tell the layout."""
    cells = 0
    for row in islice(filter(_is_filled, rows), _SAMPLE_ROWS):
        yield row
        cells += len(row[1])
        if cells > _SAMPLE_CELLS:
            return


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells. In a tie the later rows win, since titles come first."""
    return Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]


def read_grid(rows: Iterator[Row], name: str, origin: str, likely_mark: str | None, row_names: bool = False) -> Table:
    """`row_names` allows R's layout, in which the header has no cell above the first column."""
    top = list(sample(rows))
    if not top:
        raise InputError(f"{origin} is empty.")
    limits.check_shape(0, usual_width(top), origin)
    layout = _layout(top, row_names)
    names = [each or f"column {at + 1}" for at, each in enumerate(layout.names)]
    columns, lines = _gather(chain(top[layout.first :], filter(_is_filled, rows)), names, layout, origin)
    if not lines:
        raise InputError(f"{origin} has a header but no rows.")
    used = [at for at, column in enumerate(columns) if layout.names[at] or column.strip("\0 ")]
    starts = np.array(lines, dtype=np.int64)
    fields, notices = infer_fields(
        [names[at] for at in used], [columns[at] for at in used], starts, origin, likely_mark
    )
    return Table(name, origin, fields, np.ones(len(lines)), starts, notices=(*layout.notices, *notices))


def _is_filled(row: Row) -> bool:
    return any(map(str.strip, row[1]))


def _gather(rows: Iterator[Row], names: list[str], layout: _Layout, origin: str) -> tuple[list[str], list[int]]:
    """Each column's cells joined by NUL, and the rows' lines."""
    width = len(names)
    parts: list[list[str]] = [[] for _ in names]
    lines: list[int] = []
    while batch := list(islice(rows, max(_BATCH_CELLS // width, 16))):
        for line, cells in batch:
            if len(cells) != width and (len(cells) not in layout.widths or any(map(str.strip, cells[width:]))):
                raise InputError(f"{origin}, line {line}: {miscount(cells, names)}.")
            if cells == layout.header:
                raise InputError(f"{origin}, line {line}: the header is repeated here. Remove the line.")
            lines.append(line)
        limits.check_shape(len(lines), width, origin)
        for part, column in zip(parts, zip(*(cells for _, cells in batch), strict=False), strict=False):
            part.append("\0".join(column))
    columns = []
    for part in parts:
        columns.append("\0".join(part))
        part.clear()
    return columns, lines


def _layout(top: list[Row], row_names: bool) -> _Layout:
    width = usual_width(top)
    rows = [[unicodedata.normalize("NFC", cell.strip()) for cell in cells] for _, cells in top]
    at = _header_row(rows, [line for line, _ in top], width)
    header, below = rows[at], [row for row in rows[at + 1 :] if len(row) == width]
    notices = []
    if at:
        titles = listed([next(filter(None, row)) for row in rows[:at]])
        notices.append(f"The table starts on line {top[at][0]}. The lines above it were skipped: {titles}.")
    if _is_data(header, below):
        notices.append(f"Line {top[at][0]} holds values, not names, so the columns are called 'column 1' and so on.")
        filled = max(len(_trimmed(row)) for row in rows[at:] if len(row) == width)
        return _Layout([""] * filled, {width}, at, notices)
    ends_filled = any(row[-1] for row in below)
    if row_names and len(header) == width - 1 and ends_filled and len({row[0] for row in below}) == len(below):
        notices.append("The header is one name short, so the first column was taken for row names, as R writes them.")
        header = ["", *header]
    names = _trimmed(header)
    if not names[0] and any(row[0] for row in below):
        names[0] = ROW_NAMES
    if 2 * sum(map(numerals.is_number, names)) > len(names):
        notices.append(f"Line {top[at][0]} was taken for the header, although it is mostly numbers.")
    widths = {each for each in (width, len(header)) if each >= len(names)}
    return _Layout(names, widths, at + 1, notices, None if any(map(numerals.is_number, names)) else top[at][1])


def _trimmed(row: list[str]) -> list[str]:
    return row[: max(at for at, cell in enumerate(row) if cell) + 1]


def _header_row(rows: list[list[str]], lines: list[int], width: int) -> int:
    """The first row that spans most of the table, unless it may be a title and a full row of names follows."""
    used = {at for row in rows if len(row) == width for at, cell in enumerate(row) if cell}
    filled = [{at for at, cell in enumerate(row) if cell} for row in rows]
    first = next((at for at, cells in enumerate(filled) if 2 * len(cells) > len(used)), 0)
    if len(used) == 2 and filled[0] == {1}:  # A column of row names has no name of its own.
        first = 0

    def may_be_header(at: int) -> bool:
        set_apart = rows[at][0].startswith("#") or (at == first and lines[at + 1 : at + 2] > [lines[at] + 1])
        return filled[at] >= used - {0} and not set_apart

    def below(at: int) -> list[list[str]]:
        return [row for row in rows[at + 1 :] if len(row) == width]

    full = next(filter(may_be_header, range(first, len(rows))), first)
    if full > first:
        numbers, repeats, misfits = _likeness(rows[full], below(full))
        if misfits and not numbers and not repeats:
            return full
    if first and len(filled[first - 1]) > 1 and _is_data(rows[first], below(first)):
        return first - 1  # a header that is far too short for its rows, which are then refused
    return first


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    if row in (["", *map(str, range(len(row) - 1))], [*map(str, range(len(row)))]):
        return False  # pandas numbers the columns that have no names.
    if not below or len(row) != len(below[0]):
        return False
    numbers, repeats, misfits = _likeness(row, below)
    return (numbers > misfits and repeats > 0) if misfits else numbers + repeats > 0


def _likeness(row: list[str], below: list[list[str]]) -> tuple[int, int, int]:
    """How many of a row's cells are numbers, how many are texts that recur below, and how many misfit their column."""
    numbers = repeats = misfits = 0
    for cell, column in zip(row, zip(*(other for other in below if other != row), strict=True), strict=False):
        known = [other for other in column if other not in numerals.MISSING]
        if cell in numerals.MISSING or not known:
            continue
        if numerals.is_number(cell):
            numbers += 1
        elif cell in known:
            repeats += 1
        elif len(set(known)) < len(known) or numerals.is_number(known[-1]):
            misfits += 1
    return numbers, repeats, misfits
