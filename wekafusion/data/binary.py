"""Excel and Parquet files, through pandas and the optional packages that it needs for them."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wekafusion.data import limits
from wekafusion.data.frames import from_frame, label_text
from wekafusion.data.grid import read_grid
from wekafusion.data.table import Table
from wekafusion.data.wording import listed, quoted
from wekafusion.errors import InputError

_COVER_ROWS = 8  # A sheet of so few rows may be a cover note.


def read_excel(path: Path, name: str) -> Table:
    """The first sheet that holds a table, under the same rules as a CSV file."""
    with _reading(path, "excel"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are of no interest
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.BYTES, "bytes after unzipping", str(path))
        with pd.ExcelFile(path, engine="openpyxl") as book:
            sheets = list(map(str, book.sheet_names))
            frames = {}
            for sheet in sheets:
                frame = frames[sheet] = pd.read_excel(
                    book, sheet_name=sheet, header=None, dtype=object, na_filter=False
                )
                if frame.shape[0] > _COVER_ROWS and frame.shape[1] > 1:
                    break
            else:
                sheet, frame = max(frames.items(), key=lambda item: item[1].size)
    cells = frame.where(frame.notna(), "").to_numpy().tolist()
    rows = enumerate(([label_text(cell).replace("\0", "") for cell in row] for row in cells), 1)
    table = read_grid(rows, name, str(path), None)
    chosen = (f"The sheet {quoted(sheet)} was read, of {listed(sheets)}.",) if len(sheets) > 1 else ()
    return replace(table, notices=chosen + table.notices)


def read_parquet(path: Path, name: str) -> Table:
    with _reading(path, "parquet"):
        from pyarrow import parquet

        facts = parquet.read_metadata(path)
        size = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
        limits.check(size, limits.BYTES, "bytes after unzipping", str(path))
        limits.check_shape(facts.num_rows, facts.num_columns, str(path))
        frame = pd.read_parquet(path, engine="pyarrow")
    return from_frame(frame, name=name, origin=str(path))


@contextmanager
def _reading(path: Path, extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(f"Reading {path} needs an extra: pip install 'wekafusion[{extra}]'.") from error
    except InputError, MemoryError:
        raise
    except Exception as error:  # A damaged file surfaces as any of a dozen types, from zip, XML and Arrow code.
        raise InputError(f"Cannot read {path} as {extra.title()}: {quoted(str(error))}.") from error
