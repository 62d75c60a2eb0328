"""Which column is the class, and whether it can be one."""

import numpy as np

from wekafusion.data import limits
from wekafusion.data.table import Field, Table
from wekafusion.data.wording import listed, quoted
from wekafusion.errors import InputError

_CLASS_NAMES = ("class", "target", "label")


def choose_class(table: Table, target: str | None) -> tuple[Field, tuple[str, ...]]:
    """The column named, else KEEL's output, else the last; and a notice if another column looks more like it."""
    if target is not None:
        return table[str(target)], ()
    if len(table.outputs) > 1:
        raise InputError(f"{table.origin} has several outputs, {listed(table.outputs)}. Choose one with --class.")
    if table.outputs:
        return table[table.outputs[0]], ()
    last = table.fields[-1]
    rivals = [name for name in table.names if name.lower() in _CLASS_NAMES]
    if not rivals or last.name in rivals:
        return last, ()
    return last, (f"The class is the last column, {quoted(last.name)}. For {quoted(rivals[0])}, name it with --class.",)


def check_class(table: Table, column: Field, insist: bool) -> Field:
    """The column as labels. One that looks continuous or like an identifier is refused, unless the user `insist`s."""
    where = f"{table.origin}, class {quoted(column.name)}"
    if column.kind == "numeric":
        table.check_magnitude(column, column.values)
    doubt = None if insist else _doubt(column)
    if doubt:
        raise InputError(f"{where}: {doubt}. {_advice(table, column)} To use it all the same, name it with --keep.")
    labelled = column.labelled()
    limits.check(len(labelled.labels), limits.CLASSES, "classes", where)
    present = [label for label, count in labelled.counts().items() if count]
    if len(present) < 2:
        found = f"there is only one class, {quoted(present[0])}" if present else "no row has a value"
        raise InputError(f"{where}: {found}, and two classes are needed. {_advice(table, column)}")
    return labelled


def _doubt(column: Field) -> str | None:
    rows, distinct = len(column.present), np.unique(column.present)
    kinds = len(distinct)
    seen = f"{kinds:,} different values in {rows:,} rows"
    if column.kind == "date":
        return "it holds dates, not classes"
    if column.kind == "nominal":
        return f"it looks like an identifier, with {seen}" if kinds == rows > 10 else None
    scattered = kinds == rows > 2 or (kinds > 5 and 2 * kinds > rows)
    if column.kind == "text":
        return f"it looks like an identifier or free text, with {seen}" if scattered else None
    if kinds > 10 and not scattered:
        whole = bool((distinct == np.floor(distinct)).all())
        numbered = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == kinds - 1
        scattered = not (whole and rows >= 5 * kinds and (kinds <= 20 or numbered))
    return (
        f"it looks continuous or like an identifier, with {seen}, and only classes are predicted" if scattered else None
    )


def _advice(table: Table, refused: Field) -> str:
    sizes = {column: len(np.unique(column.present)) for column in table.fields if column is not refused}
    likely = [column for column, size in sizes.items() if 2 <= size <= limits.CLASSES and not _doubt(column)]
    likely.sort(key=lambda column: (column.name.lower() not in _CLASS_NAMES, not column.has_labels, sizes[column]))
    if not likely:
        return "No other column looks like a class."
    return f"Name the class with --class. Likely columns: {listed([column.name for column in likely[:5]])}."
