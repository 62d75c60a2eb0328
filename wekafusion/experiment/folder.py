"""The result folder on disk: `run.json` and a CSV file for each table. docs/results.md describes the format."""

import json
import os
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from wekafusion.errors import InputError
from wekafusion.files import as_cell, filled, filling, finish_filling, from_cell

FORMAT = 1
RUN_FILE = "run.json"
# Columns with these names hold text, in any table. All others hold numbers.
TEXT_COLUMNS = ("dataset", "method", "learner", "message", "protocol", "actual", "prediction")
_RUN_KEYS = {"kind": str, "settings": dict, "datasets": dict, "fits": dict}
_FACTS = {"sha256", "class", "rows", "classes", "numeric", "nominal", "missing_percent", "notices", "repetitions"}
_OUR_NAMES = (
    *(RUN_FILE, "errors.csv", "inner_errors.csv", "weights.csv", "failures.csv"),
    *("pool_sizes.csv", "apparent.csv", "bootstrap.csv", "steps.csv"),
    *("report.html", "report.md", "report.tex", "results.arff", "relative-errors.csv"),
)
_OUR_FOLDERS = ("tables", "figures", "probabilities")


def check_folder(folder: Path, inputs: Iterable[object] = ()) -> None:
    """Refuse, before any work, a folder that cannot be written, or where saving would replace a file of the user's."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write results to {folder}: {nearest} is not a folder that you can write to.")
    finish_filling(folder)
    ours = {path.resolve() for path in filled(folder)}
    at_risk = [path for pattern in (*_OUR_NAMES, *_OUR_FOLDERS) for path in folder.glob(pattern)]
    for source in inputs:
        if isinstance(source, str | os.PathLike) and Path(source).resolve() in ours | {p.resolve() for p in at_risk}:
            raise InputError(f"{source} is an input, and the results would overwrite it. Choose another folder.")
    _check_ours(folder, at_risk if not holds_results(folder) else [path for path in at_risk if not path.is_dir()])


def fill(folder: Path, **parts: Callable[[Path], None]) -> None:
    """Replace parts of a folder, each written by its function. All are written before any file is replaced."""
    check_folder(folder)
    with ExitStack() as stack:
        for part, write_part in parts.items():
            stage = stack.enter_context(filling(folder, part))
            write_part(stage)
            _check_ours(folder, [folder / path.relative_to(stage) for path in stage.rglob("*") if path.is_file()])


def _check_ours(folder: Path, paths: Iterable[Path]) -> None:
    ours = filled(folder)
    if folder / RUN_FILE not in ours and holds_results(folder):
        return  # Results that were copied without the hidden lists of their files.
    for path in paths:
        if path.exists() and path not in ours:
            raise InputError(f"{path} exists and is not part of earlier results. Move it, or choose another folder.")


def holds_results(folder: Path) -> bool:
    try:
        return "wekafusion" in json.loads((folder / RUN_FILE).read_bytes())["software"]
    except OSError, ValueError, LookupError, TypeError:
        return False


def write(folder: Path, run: dict[str, Any], tables: dict[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        write_table(folder / f"{name}.csv", table)
    listed = {name: len(table) for name, table in tables.items()}
    text = json.dumps({"format": FORMAT, **run, "tables": listed}, indent=1, ensure_ascii=False)
    (folder / RUN_FILE).write_text(text + "\n", encoding="utf-8")


def read(folder: Path) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    finish_filling(folder)
    if not holds_results(folder):
        raise InputError(f"{folder} is not a result folder: it has no {RUN_FILE} that wekafusion wrote.")
    run = json.loads((folder / RUN_FILE).read_bytes())
    version = run.pop("format", None)
    if version != FORMAT:
        raise InputError(
            f"{folder} is in result format {version}, and this release reads {FORMAT}. Upgrade wekafusion."
        )
    sizes = run.pop("tables", None)
    if not isinstance(sizes, dict) or not all(re.fullmatch(r"[\w-]+", name) for name in sizes):
        raise InputError(f"{folder / RUN_FILE} is damaged: it does not list the tables.")
    for key, kind in _RUN_KEYS.items():
        if not isinstance(run.get(key), kind) or not run[key]:
            raise InputError(f"{folder / RUN_FILE} is damaged: it has no {key!r}.")
    for name, facts in run["datasets"].items():
        if not isinstance(facts, dict) or not facts.keys() >= _FACTS:
            raise InputError(f"{folder / RUN_FILE} is damaged: its entry for {name} is not complete.")
    tables = {name: read_table(folder / f"{name}.csv") for name in sizes}
    for name, table in tables.items():
        if len(table) != sizes[name]:
            raise InputError(f"{folder / name}.csv is damaged: it has {len(table)} rows, not {sizes[name]}.")
    return run, tables


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Numbers are written with all their digits. Text that a spreadsheet would run gets a leading apostrophe."""
    texts = {name: table[name].map(as_cell) for name in TEXT_COLUMNS if name in table}
    table.assign(**texts).rename(columns=as_cell).to_csv(path, index=False, lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    try:
        table = pd.read_csv(path, dtype=object, keep_default_na=False)
        columns = {name: _texts(cells) if name in TEXT_COLUMNS else _numbers(cells) for name, cells in table.items()}
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"{path} is missing or damaged: {error}") from None
    return pd.DataFrame(columns).rename(columns=from_cell)


def _texts(cells: pd.Series) -> pd.Series:
    return cells.astype(str).map(from_cell)


def _numbers(cells: pd.Series) -> pd.Series:
    """By Python's own parser, since that of some pandas versions changes the last digit."""
    whole = len(cells) and all(map(str.isdecimal, cells.to_numpy()))
    return cells.where(cells != "", "nan").astype(int if whole else float)
