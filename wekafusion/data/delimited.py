"""CSV and TSV text. The csv module reads it, in whichever of the usual dialects gives the most even rows."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from wekafusion.data.grid import Row, read_grid, sample, usual_width
from wekafusion.data.table import Table
from wekafusion.data.text import blocks
from wekafusion.errors import InputError

# In a tie the earlier wins: a file with decimal commas can have as many of them in each row as it has semicolons.
_SEPARATORS = "\t;|,"
_SINGLE_QUOTED = re.compile(r"(?:^|[,;\t])'[^'\n]*'(?:$|[,;\t])", re.MULTILINE)
_TOP = 100_000  # characters


class _QuoteError(InputError):
    """The csv module gave up."""


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quotechar: str = '"'
    escapechar: str | None = None


def parse_delimited(text: str, name: str, origin: str) -> Table:
    dialect = _dialect(text, origin)
    # R quotes its row names. Without that sign, one value too many in every row of a CSV file is more likely a fault.
    row_names = dialect.delimiter.isspace() or '\n"' in text[:_TOP]
    return read_grid(_rows(text, dialect, origin), name, origin, "," if dialect.delimiter == ";" else None, row_names)


def _rows(text: str, dialect: _Dialect, origin: str) -> Iterator[Row]:
    end = "" if dialect.delimiter != " " else " "  # Between aligned columns, spaces at a line's end separate nothing.
    lines = (line.rstrip(end) + "\n" for _, block in blocks(text, origin) for line in block.split("\n"))
    reader = csv.reader(lines, **vars(dialect), skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise _QuoteError(
            f"{origin}, line {line}: a quote is never closed or has text after it, or a value is too long ({error})."
        ) from None


def _dialect(text: str, origin: str) -> _Dialect:
    top = text[:_TOP]
    quotings: list[tuple[str, str | None]] = [('"', None)]
    if '\\"' in top:  # R's write.table
        quotings.append(('"', "\\"))
    if _SINGLE_QUOTED.search(top) and not re.search(r'(?m)(?:^|[,;\t ])"', top):  # WEKA's own CSV files
        quotings.insert(0, ("'", "\\"))
    for separators, needed in ((_SEPARATORS, 0), (" ", 0.8)):
        dialects = [_Dialect(separator, *quoting) for separator in separators for quoting in quotings]
        evenness = {dialect: _evenness(text, dialect, origin) for dialect in dialects}
        best = max(dialects, key=evenness.__getitem__)
        if evenness[best][0] > needed:
            return best
    return _Dialect(",")


def _evenness(text: str, dialect: _Dialect, origin: str) -> tuple[float, int]:
    """The share of the first rows that have the usual number of cells, and that number. One column scores 0."""
    rows: list[Row] = []
    unreadable = 0
    try:
        rows.extend(sample(_rows(text, dialect, origin)))
    except _QuoteError:
        unreadable = 1
    width = usual_width(rows) if rows else 0
    if width < 2:
        return 0, 0
    short_header = 1 < len(rows[0][1]) == width - 1  # as R writes it, which counts for half
    return (sum(len(cells) == width for _, cells in rows) + short_header / 2) / (len(rows) + unreadable), width
