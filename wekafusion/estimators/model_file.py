"""The model file: a zip archive with a JSON manifest. docs/models.md describes the format."""

import json
import math
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from wekafusion.data import Schema
from wekafusion.errors import InputError, WekaFusionError, notify
from wekafusion.estimators.archive import Reader, Writer
from wekafusion.estimators.fitted import Fitted
from wekafusion.estimators.inputs import Inputs
from wekafusion.estimators.labels import Labels
from wekafusion.estimators.predictor import Predictor
from wekafusion.files import check_output, replacing
from wekafusion.jvm import classpath
from wekafusion.version import __version__

FORMAT = "wekafusion-model"
VERSION = 2  # Format 1 differs only in having no criterion and no `auto`.
MANIFEST = "manifest.json"
# These describe a machine, not a model, and a file from elsewhere must not choose where data is sent or written.
MACHINE_PARAMETERS = ("n_jobs", "scheduler", "cache", "time_limit")

_ZIP_START = b"PK\x03\x04"
_JAVA_START = b"\xac\xed"


@dataclass(frozen=True)
class NotSaved:
    """Stands for a parameter that is not plain data, such as a splitter. Predicting does not need it."""

    text: str


def write(path: Path, estimator: str, parameters: dict[str, Any], fitted: Fitted) -> None:
    check_output(path)
    own = {name: value for name, value in parameters.items() if name not in MACHINE_PARAMETERS}
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        writer = Writer(archive)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "software": {
                "wekafusion": __version__,
                "weka": classpath.weka_version(),
                "scikit-learn": version("scikit-learn"),
            },
            "estimator": estimator,
            "parameters": {name: value for name, value in own.items() if _is_plain(value)},
            "other_parameters": {name: repr(value)[:500] for name, value in own.items() if not _is_plain(value)},
            "schema": fitted.schema.to_json(),
            "inputs": {"names": fitted.inputs.names, "named": fitted.inputs.named},
            "labels": {**_store_labels(fitted.labels.values, writer), "places": fitted.labels.places.tolist()},
            "prior": writer.array(fitted.prior),
            "rows": fitted.rows,
            "predictor": {"kind": fitted.predictor.kind, **fitted.predictor.store(writer)},
        }
        writer.put(MANIFEST, json.dumps(manifest, indent=1, allow_nan=False).encode())
    if writer.untrusted:
        classes = ", ".join(sorted(writer.untrusted))
        notify(f"{path} holds classes that are not on the allow-list, and will load only with --trust: {classes}.")


@contextmanager
def opened(path: Path, trust: Collection[str]) -> Iterator[tuple[Any, Reader]]:
    """Yield the manifest and a reader of the other parts. Whatever goes wrong in the block becomes an InputError."""
    try:
        with path.open("rb") as file:
            start = file.read(len(_ZIP_START))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    foreign = "it is not a model file of wekafusion. Make one with `wekafusion fit` or an estimator's save()."
    try:
        if start != _ZIP_START:
            raise InputError("it is a WEKA model, which WEKA itself loads." if start[:2] == _JAVA_START else foreign)
        with zipfile.ZipFile(path) as archive:
            reader = Reader(archive, trust)
            manifest = json.loads(reader.get(MANIFEST)) if MANIFEST in archive.namelist() else None
            if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
                raise InputError(foreign)
            if manifest["version"] > VERSION:
                raise InputError(
                    f"it is in the newer format {manifest['version']}, and wekafusion {__version__} reads "
                    f"formats up to {VERSION}. Upgrade wekafusion."
                )
            if manifest["version"] not in range(1, VERSION + 1):
                raise ValueError("there is no such format")
            yield manifest, reader
            uses_scikit_learn = any(name.endswith(".skops") for name in archive.namelist())
            written = manifest["software"]["scikit-learn"]
    except WekaFusionError as error:
        raise type(error)(f"Cannot load {path}: {error}") from error
    except Exception as error:  # zipfile, json, numpy and skops each have many ways to say this.
        raise InputError(f"Cannot load {path}: it is damaged ({type(error).__name__}: {error}).") from error
    if uses_scikit_learn and written != (installed := version("scikit-learn")):
        notify(
            f"{path} has members from scikit-learn {written}, and this is {installed}. "
            "scikit-learn does not promise the same predictions across its versions."
        )


def read_parameters(manifest: Any) -> dict[str, Any]:
    others = {name: NotSaved(str(text)) for name, text in manifest["other_parameters"].items()}
    return {name: value for name, value in (manifest["parameters"] | others).items() if name not in MACHINE_PARAMETERS}


def read_fitted(manifest: Any, reader: Reader, kind: type[Predictor]) -> Fitted:
    schema = Schema.from_json(manifest["schema"])
    inputs = Inputs(tuple(map(str, manifest["inputs"]["names"])), bool(manifest["inputs"]["named"]))
    stored = manifest["labels"]
    places = np.array(stored["places"], dtype=np.int64)
    if "array" in stored:
        values = reader.array(stored["array"], np.generic, places.shape)
    else:
        values = np.array(stored["values"], dtype=object)
    known = np.intersect1d(places, np.arange(len(schema.classes)))
    if not len(known) or not values.shape == places.shape == known.shape:
        raise ValueError("the labels do not fit the classes")
    prior = reader.array(manifest["prior"], np.float64, (len(schema.classes),))
    predictor = kind.restore(manifest["predictor"], reader, schema)
    return Fitted(predictor, schema, inputs, Labels(values, places), prior, int(manifest["rows"]))


def _store_labels(values: np.ndarray, writer: Writer) -> dict[str, Any]:
    if values.dtype != object:
        return {"array": writer.array(values)}
    plain = [value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value for value in values]
    for value in plain:
        if not _is_scalar(value):
            raise InputError(
                f"A model file cannot hold labels of type {type(value).__name__}. Use text or numbers, or pickle."
            )
    return {"values": plain}


def _is_scalar(value: object) -> bool:
    return type(value) in (str, int, bool, type(None)) or (isinstance(value, float) and math.isfinite(value))


def _is_plain(value: object) -> bool:
    """Whether JSON gives it back with the same meaning. A (name, learner) pair would return as a list of learners."""
    if isinstance(value, list | tuple):
        return all(map(_is_scalar, value))
    return _is_scalar(value)
