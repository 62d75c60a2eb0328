"""`wekafusion predict`."""

import csv
import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wekafusion.cli import options
from wekafusion.cli.terminal import say
from wekafusion.errors import InputError, printable
from wekafusion.files import as_cell, check_output, replacing
lazy from wekafusion import jvm
lazy from wekafusion.data import read_table, to_arff
lazy from wekafusion.estimators import load_model
lazy from wekafusion.estimators.predictions import Predictions

_NOT_WRITTEN = (".gz", ".parquet", ".tsv", ".xls", ".xlsx")


class Format(StrEnum):
    csv = "csv"
    arff = "arff"


def predict(
    model: options.Model,
    data: Annotated[str, Argument(help="The rows to predict. Columns go by name, and the class may be absent.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write here in place of standard output.")
    ] = None,
    file_format: Annotated[
        Format | None, Option("--format", help="Default: arff for a file named so, else csv.")
    ] = None,
    data_dir: options.DataDir = None,
    classpath: options.Classpath = None,
    trust: options.Trust = None,
) -> None:
    """Write each row's prediction and class probabilities, in the order of the input."""
    suffix = output.suffix.lower() if output else ""
    if output is not None:
        check_output(output, [model, data, *(classpath or ())])
        if file_format is None and suffix in _NOT_WRITTEN:
            raise InputError(f"Predictions are written as CSV or ARFF, not as {suffix}. Name a .csv or .arff file.")
    jvm.add_classpath(*classpath or ())
    predictions = Predictions.of(load_model(model, trust=trust or ()).fitted_, read_table(data, data_dir=data_dir))
    as_arff = file_format is Format.arff or (file_format is None and suffix == ".arff")
    text = to_arff(predictions.table()) if as_arff else _to_csv(predictions)
    if output is not None:
        with replacing(output) as scratch:
            scratch.write_bytes(text.encode())
    elif sys.stdout.isatty():
        print(printable(text), end="")
    else:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    if score := predictions.score():
        say(score)


def _to_csv(predictions: Predictions) -> str:
    cells = list(map(as_cell, predictions.classes))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(predictions.table().names)
    rows = zip(predictions.predicted.tolist(), predictions.probabilities, strict=True)
    writer.writerows([cells[label], *probabilities.tolist()] for label, probabilities in rows)
    return text.getvalue()
