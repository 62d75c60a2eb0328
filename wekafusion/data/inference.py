"""Giving kinds to columns of bare text, as CSV files and spreadsheets hold them."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from wekafusion.arrays import Floats, Ints
from wekafusion.data import dates, numerals
from wekafusion.data.table import Field
from wekafusion.data.wording import listed, quoted
from wekafusion.errors import InputError


def infer_fields(
    names: Sequence[str], columns: Sequence[str], lines: Ints, origin: str, likely_mark: str | None
) -> tuple[tuple[Field, ...], tuple[str, ...]]:
    """Typed columns and notices. Each of `columns` is its cells joined by NUL, which is no larger than the file.

    `likely_mark` is the decimal mark to assume for 1,234 when no other number in the file shows which is meant.
    """
    cells = [_Cells(name, column) for name, column in zip(names, columns, strict=True)]
    shown_marks = {mark for each in cells if len(each.numbers) == 1 for mark in each.numbers if mark in each.marks}
    file_mark = shown_marks.pop() if len(shown_marks) == 1 else None
    fields: list[Field] = []
    decided: defaultdict[str, list[str]] = defaultdict(list)
    for each in cells:
        if not each.numbers:
            fields.append(_text_or_date(each, decided))
            continue
        mark = next(iter(each.numbers))
        if len(each.numbers) > 1:
            # Every value with a mark looks like 1,234 or 1.234.
            mark = file_mark or (likely_mark if "," in each.marks else ".") or ""
            if not mark:
                raise _ambiguous(each, lines, origin)
        if mark == "," and "," in each.marks:
            decided["Commas were read as decimal marks"].append(each.name)
        if set(each.marks) - {mark}:
            decided[f"{'Commas' if mark == '.' else 'Points'} were read as thousands separators"].append(each.name)
        if each.unit:
            decided[f"The unit {quoted(each.unit)} was dropped from the numbers"].append(each.name)
        fields.append(Field(each.name, "numeric", each.numbers[mark], as_typed=partial(_text, each.name, each.joined)))
    notices = [f"{what} in {listed(where)}." for what, where in decided.items()]
    spellings = sorted({spelling for each in cells for spelling in each.missing} - {"", "?"})
    if spellings:
        notices.append(f"Read as missing: {listed(spellings)}.")
    return tuple(fields), tuple(notices)


class _Cells:
    """One column, with its numbers under each decimal mark that fits all of it."""

    def __init__(self, name: str, joined: str) -> None:
        self.name, self.joined = name, joined
        cells = _split(joined)
        self.missing = numerals.NO_NUMBER.intersection(cells)
        known = np.ones(len(cells), dtype=bool)
        if self.missing:
            known = ~np.fromiter(map(self.missing.__contains__, cells), bool, len(cells))
            cells = [cell for cell in cells if cell not in self.missing]
        readings, self.unit = numerals.readings(cells) if cells else ({}, "")
        self.numbers: dict[str, Floats] = {}
        for mark, values in readings.items():
            self.numbers[mark] = np.full(len(known), np.nan)
            self.numbers[mark][known] = values
        self.marks = [mark for mark in ".," if readings and mark in joined and any(mark in cell for cell in cells)]
        if not readings:
            self.missing &= numerals.MISSING


def _split(joined: str) -> list[str]:
    return list(map(str.strip, joined.split("\0")))


def _text(name: str, joined: str) -> Field:
    cells = _split(unicodedata.normalize("NFC", joined))
    return Field.from_texts(name, [None if cell in numerals.MISSING else cell for cell in cells])


def _text_or_date(cells: _Cells, decided: defaultdict[str, list[str]]) -> Field:
    text = _text(cells.name, cells.joined)
    readings = dates.readings(text.labels)
    if not readings:
        return text
    (date_format, values), *others = readings.items()
    if any(not np.array_equal(values, other) for _, other in others):
        decided["Dates stay text until written as year-month-day: day and month cannot be told apart"].append(text.name)
        return text
    as_typed = partial(_text, cells.name, cells.joined)
    return Field(text.name, "date", text.recoded(values), date_format=date_format, as_typed=as_typed)


def _ambiguous(cells: _Cells, lines: Ints, origin: str) -> InputError:
    row, value = next((row, cell) for row, cell in enumerate(_split(cells.joined)) if "," in cell)
    where = f"{origin}, line {lines[row]}, column {quoted(cells.name)}"
    return InputError(f"{where}: {quoted(value)} {numerals.DOUBTFUL_COMMA}.")
