"""How much input is accepted. Each limit is far above the sizes at which the learners are still usable."""

from wekafusion.errors import InputError

BYTES = 1_000_000_000  # of a file, after unzipping
LINE_LENGTH = 10_000_000
COLUMNS = 100_000
CELLS = 200_000_000  # rows × columns; a small sparse file can stand for a huge table
CLASSES = 1_000
MAGNITUDE = 1e150  # Learners add up squares, and NaiveBayes never returns once a sum has overflowed.


def check(amount: int, limit: int, what: str, where: str) -> None:
    """Refuse an `amount` of `what` that is past its limit."""
    if amount > limit:
        raise InputError(f"{where}: more than {limit:,} {what}, which is the limit.")


def check_shape(rows: int, columns: int, where: str) -> None:
    """Refuse a table that is too wide or too large."""
    check(columns, COLUMNS, "columns", where)
    check(rows * columns, CELLS, "cells (rows × columns)", where)
