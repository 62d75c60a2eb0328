"""Tables as CSV: numbers with all their digits, and text that no spreadsheet will run."""

import pandas as pd

from wekafusion.files import as_cell
from wekafusion.report.document import Table


def render(table: Table) -> str:
    """A column with marks is followed by one that spells them out, so that its numbers stay numbers."""
    columns = []
    for header, cells in table.cells():
        columns.append(pd.Series([cell.value for cell in cells], name=header, dtype=object))
        if any(cell.mark for cell in cells):
            columns.append(pd.Series([table.marks.get(cell.mark, cell.mark) for cell in cells], name=f"{header} note"))
    return render_frame(pd.concat(columns, axis=1))


def render_frame(frame: pd.DataFrame) -> str:
    def safe(value: object) -> object:
        return as_cell(value) if isinstance(value, str) else value

    rows = [list(map(safe, row)) for row in frame.itertuples(index=False, name=None)]
    table = pd.DataFrame(rows, columns=[as_cell(str(name)) for name in frame.columns], dtype=object)
    return table.to_csv(index=False, lineterminator="\n")
