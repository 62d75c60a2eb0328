"""The parts of a model file besides its manifest: arrays, and members of either back end. None is a pickle."""

import io
import warnings
import zipfile
from collections.abc import Collection
from dataclasses import fields
from typing import Any

import numpy as np
from sklearn.exceptions import InconsistentVersionWarning
lazy import skops.io

from wekafusion import jvm
from wekafusion.data import Schema
from wekafusion.errors import InputError
from wekafusion.estimators.predictor import Member
from wekafusion.estimators.trust import matches, trusts_java, trusts_python
from wekafusion.jvm import serial
from wekafusion.learners.encoding import Encoder
from wekafusion.learners.scikit import ScikitModel
from wekafusion.learners.weka_model import WekaModel
lazy from wekafusion.estimators.migration import migrate

LARGEST_PART = 2**31 - 9  # The longest array that Java has.


class Writer:
    """Each method stores a part and returns what the manifest needs to find it again."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.untrusted: set[str] = set()  # The classes that a reader will have to be told to trust.

    def put(self, name: str, content: bytes) -> str:
        if len(content) > LARGEST_PART:
            raise InputError("The model is too large for a model file: one of its parts is over 2 GB.")
        self._archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
        return name

    def array(self, array: np.ndarray) -> str:
        content = io.BytesIO()
        np.save(content, array, allow_pickle=False)
        return self._numbered("arrays", "npy", content.getvalue())

    def member(self, member: Member) -> dict[str, Any]:
        model = member.model
        entry = self._weka(model) if isinstance(model, WekaModel) else self._scikit(member.name, model)
        return {"name": member.name, "description": member.description, **entry}

    def _weka(self, model: WekaModel) -> dict[str, Any]:
        def note(name: str) -> bool:
            if not trusts_java(name):
                self.untrusted.add(name)
            return True

        content = model.to_bytes()
        with jvm.translated(InputError, "The model could not be read again, so it is not saved: "):
            serial.from_bytes(content, note)
        return {"kind": "weka", "model": self._numbered("members", "ser", content)}

    def _scikit(self, name: str, model: Any) -> dict[str, Any]:
        try:
            content = skops.io.dumps(model.estimator)
            needed = skops.io.get_untrusted_types(data=content)
            skops.io.loads(content, trusted=needed)
        except Exception as error:
            raise InputError(f"{name} cannot be saved without pickle: {type(error).__name__}: {error}") from error
        self.untrusted.update(name for name in needed if not trusts_python(name))
        encoder = {part.name: self.array(getattr(model.encoder, part.name)) for part in fields(Encoder)}
        return {"kind": "scikit-learn", "model": self._numbered("members", "skops", content), "encoder": encoder}

    def _numbered(self, folder: str, suffix: str, content: bytes) -> str:
        return self.put(f"{folder}/{len(self._archive.namelist())}.{suffix}", content)


class Reader:
    """The inverse of `Writer`. `trust` holds names or patterns of classes to allow besides the usual ones."""

    def __init__(self, archive: zipfile.ZipFile, trust: Collection[str]) -> None:
        self._archive = archive
        self._trust = trust

    def get(self, name: str) -> bytes:
        size = self._archive.getinfo(name).file_size
        if size > LARGEST_PART:
            raise ValueError(f"{name} is over 2 GB")
        with self._archive.open(name) as part:
            return part.read(size + 1)

    def array(self, name: str, dtype: type, shape: tuple[int | None, ...]) -> np.ndarray:
        """An array that must have this type and shape. None stands for any length."""
        array = np.load(io.BytesIO(self.get(name)), allow_pickle=False)
        fits = array.ndim == len(shape) and all(
            size in (None, own) for size, own in zip(shape, array.shape, strict=True)
        )
        if not fits or not np.issubdtype(array.dtype, dtype):
            raise ValueError(f"{name} has the wrong type or shape")
        return array

    def member(self, entry: Any, schema: Schema) -> Member:
        """A member that was trained on rows of this schema."""
        read = {"weka": self._weka, "scikit-learn": self._scikit}[entry["kind"]]
        return Member(str(entry["name"]), str(entry["description"]), read(entry, schema))

    def _weka(self, entry: Any, schema: Schema) -> WekaModel:
        refused = []

        def allowed(name: str) -> bool:
            if not trusts_java(name) and not matches(name, self._trust):
                refused.append(name)
            return name not in refused

        content = self.get(entry["model"])
        with jvm.translated(InputError, f"its member {entry['name']} is damaged, or from another version of WEKA: "):
            try:
                classifier = serial.from_bytes(content, allowed)
            except jvm.jclass("java.lang.ClassNotFoundException") as error:
                raise InputError(
                    f"its member {entry['name']} needs the class {error.getMessage()}. Add its jar with --classpath."
                ) from None
            finally:
                _refuse(entry, refused)
        if not isinstance(classifier, jvm.jclass("weka.classifiers.Classifier")):
            raise ValueError(f"{entry['model']} is not a classifier")
        return WekaModel(classifier, schema)

    def _scikit(self, entry: Any, schema: Schema) -> ScikitModel:
        content = migrate(self.get(entry["model"]))
        needed = skops.io.get_untrusted_types(data=content)
        _refuse(entry, [name for name in needed if not trusts_python(name) and not matches(name, self._trust)])
        parts = entry["encoder"]
        numeric, nominal = (self.array(parts[name], np.int64, (None,)) for name in ("numeric", "nominal"))
        if not np.isin([*numeric, *nominal], np.arange(len(schema.columns))).all():
            raise ValueError("an encoder names a column that is not there")
        medians = self.array(parts["medians"], np.float64, numeric.shape)
        encoder = Encoder(numeric, medians, nominal, self.array(parts["codes"], np.float64, nominal.shape))
        try:
            with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
                estimator = skops.io.loads(content, trusted=needed)  # The file gets one notice, not one for each class.
        except Exception as error:
            raise InputError(
                f"its member {entry['name']} is damaged, or from another version of scikit-learn: {error}"
            ) from error
        return ScikitModel(estimator, encoder, len(schema.classes))


def _refuse(entry: Any, classes: list[str]) -> None:
    if classes:
        raise InputError(
            f"its member {entry['name']} holds {', '.join(classes)}, which is not on the allow-list and could run "
            "code. If you trust the file's maker, allow it with --trust (in Python, trust=[...])."
        ) from None
