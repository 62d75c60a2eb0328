"""Out-of-fold probabilities. They wait on disk, so that memory does not grow with the length of a run."""

import shutil
import tempfile
import weakref
from pathlib import Path

import numpy as np
import pandas as pd

from wekafusion.experiment.repetition import Repetition
from wekafusion.fusion.votes import decide

Pair = tuple[str, int]  # A data set's name and a repetition.


class Spool:
    """A temporary folder of arrays, removed with this object."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="wekafusion-"))
        self._files: dict[Pair, tuple[Path, list[str], tuple[str, ...]]] = {}
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def add(self, repetition: Repetition) -> None:
        data = repetition.data
        names = [each.name for each in repetition.folds[0].predictions]
        probabilities = np.full((len(names), len(data), len(data.schema.classes)), np.nan)
        folds = np.zeros(len(data), dtype=np.int64)
        for number, run in enumerate(repetition.folds, 1):
            folds[run.fold.split.test] = number
            for target, each in zip(probabilities, run.predictions, strict=True):
                if each.probabilities is not None:
                    target[run.fold.split.test] = each.probabilities
        path = self._folder / f"{len(self._files)}.npz"
        np.savez(path, probabilities=probabilities, folds=folds, rows=data.source_rows, labels=data.labels)
        self._files[data.name, repetition.number] = path, names, data.schema.classes

    def table(self, pair: Pair) -> pd.DataFrame:
        """For each method, its answer for each row, in the file's order. Rows and folds count from 1."""
        path, names, classes = self._files[pair]
        with np.load(path) as arrays:
            probabilities = arrays["probabilities"].reshape(-1, len(classes))
            columns = {
                "method": np.repeat(names, len(arrays["rows"])),
                "row": np.tile(arrays["rows"] + 1, len(names)),
                "fold": np.tile(arrays["folds"], len(names)),
                "actual": np.array(classes)[np.tile(arrays["labels"], len(names))],
                "prediction": np.array([*classes, ""])[decide(probabilities)],
            }
        return pd.DataFrame(columns | {f"p({label})": probabilities[:, index] for index, label in enumerate(classes)})
