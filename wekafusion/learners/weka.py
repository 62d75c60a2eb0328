"""WEKA's own classifiers as learners."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

lazy from jpype import JClass

from wekafusion import jvm
from wekafusion.arrays import Floats
from wekafusion.data import Dataset
from wekafusion.errors import InputError
from wekafusion.folds import Split
from wekafusion.jvm import classpath
from wekafusion.learners.base import Learner, Model
from wekafusion.learners.instances import fresh_instances, header_of, held_out_instances, training_instances
from wekafusion.learners.weka_model import WekaModel, distributions

_CLASS_NAME = re.compile(r"(?<![\w.-])[A-Za-z_][\w.$]*")
# These claim to take row weights, but hand them to their base learner whether or not that can. The others resample.
_PASS_WEIGHTS_ON = {
    f"weka.classifiers.meta.{name}" for name in ("AdditiveRegression", "ClassificationViaRegression", "RandomSubSpace")
}


@dataclass(frozen=True)
class WekaLearner(Learner):
    """A WEKA class with its options. `user_code` holds hashes of any jars and files of the user's that it needs."""

    classname: str
    options: tuple[str, ...] = ()
    user_code: tuple[str, ...] = ()

    @classmethod
    def parse(cls, command: str) -> WekaLearner:
        """The learner of a WEKA command line. WEKA itself checks the class and the options, before any fit."""
        utils = jvm.jclass("weka.core.Utils")
        with jvm.translated(InputError, f"WEKA refuses {command!r}: "):
            words = [str(word) for word in utils.splitOptions(command)]
            if not words:
                raise InputError("A WEKA command line is empty.")
            try:
                classifier = utils.forName(jvm.jclass("weka.classifiers.Classifier"), words[0], words[1:])
            except jvm.jclass("java.lang.ClassNotFoundException") as error:
                raise InputError(
                    f"WEKA refuses {command!r}: it has no class {error.getMessage()}. "
                    "If the class is in a WEKA package or a jar of yours, add that with --classpath."
                ) from None
            if len(words) > 1 and not isinstance(classifier, jvm.jclass("weka.core.OptionHandler")):
                raise InputError(f"WEKA refuses {command!r}: this class takes no options.")
            kind = classifier.getClass()
            if not classifier.getCapabilities().handles(jvm.jclass("weka.core.Capabilities$Capability").BINARY_CLASS):
                raise InputError(f"{command!r} cannot predict a nominal class. Choose a classifier, not a regressor.")
            user_code = (*_user_code(f"{command} {utils.toCommandLine(classifier)}"), *_named_files(words[1:]))
        return cls(str(kind.getSimpleName()), str(kind.getName()), tuple(words[1:]), user_code)

    @property
    def description(self) -> str:
        def quoted(word: str) -> str:
            return word if re.fullmatch(r'[^\s"\\]+', word) else '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'

        return " ".join([self.classname, *map(quoted, self.options)])

    @cached_property
    def identity(self) -> str:
        text = self.description
        ours = [name for name in classpath.own_classes() if name.rpartition(".")[2] in text]
        code = [classpath.code_digest(classpath.weka_jar()), *map(classpath.own_class_digest, ours), *self.user_code]
        return json.dumps([self.classname, self.options, code])

    @cached_property
    def takes_weights(self) -> bool:
        return _takes_weights(self.build())

    def interrupter(self) -> Callable[[], None]:
        return jvm.interrupter()

    def build(self) -> Any:
        """A new, untrained Java classifier."""
        classifier = _constructor(self.classname)()
        if hasattr(classifier, "setOptions"):
            classifier.setOptions(jvm.jclass("java.lang.String")[:](self.options))
        return classifier

    def fit(self, data: Dataset, split: Split) -> Model:
        with jvm.translated():
            return WekaModel(self._train(data, split), data.schema)

    def fit_predict(self, data: Dataset, split: Split) -> Floats:
        # IBk's answers depend on what it has predicted before. Predicting once, in order, gives WEKA's figures.
        with jvm.translated():
            return distributions(self._train(data, split), held_out_instances(data, split), len(data.schema.classes))

    def _train(self, data: Dataset, split: Split) -> Any:
        drawn = self.resample(data, split.train)
        if drawn is None and (data.weights[split.train] != 1).any() and not self.takes_weights:
            drawn = split.train  # The weights are all the same, but WEKA would refuse any other than 1.
        classifier = self.build()
        if drawn is None:
            classifier.buildClassifier(training_instances(data, split))
        else:
            classifier.buildClassifier(fresh_instances(header_of(data.schema), data.values[drawn], labelled=True))
        return classifier


def _takes_weights(classifier: Any) -> bool:
    if not isinstance(classifier, jvm.jclass("weka.core.WeightedInstancesHandler")):
        return False
    return classifier.getClass().getName() not in _PASS_WEIGHTS_ON or _takes_weights(classifier.getClassifier())


def _load(classname: str) -> Any:
    """The java.lang.Class, found as WEKA finds it: also in packages that the user's own JVM has loaded."""
    return jvm.jclass("weka.core.WekaPackageClassLoaderManager").forName(classname)


@cache
def _constructor(classname: str) -> Any:
    return JClass(_load(classname))


def _user_code(command: str) -> tuple[str, ...]:
    """Hashes of the code behind the classes that `command` names, other than WEKA's and ours."""
    sources = set()
    for name in set(_CLASS_NAME.findall(command)) - classpath.own_classes().keys():
        try:
            source = _load(name).getProtectionDomain().getCodeSource()
        except jvm.jclass("java.lang.ClassNotFoundException"):
            continue
        if source is not None and source.getLocation() is not None:
            sources.add(Path(str(jvm.jclass("java.io.File")(source.getLocation().toURI()))).resolve())
    sources.discard(classpath.weka_jar().resolve())
    if sources:
        sources.update(classpath.user_entries())  # One jar of a package may call any other.
    return tuple(sorted(map(classpath.code_digest, sources)))


def _named_files(options: list[str]) -> Iterator[str]:
    """Hashes of the files that options name, such as a cost matrix, also within nested command lines."""
    for option in options:
        if os.path.isfile(option):  # noqa: PTH113 (Path raises for an option that is too long to be a name)
            with Path(option).open("rb") as file:
                yield hashlib.file_digest(file, "sha256").hexdigest()
        elif " " in option:
            with suppress(jvm.jclass("java.lang.Exception")):  # Not every option with a space is a command line.
                yield from _named_files([str(word) for word in jvm.jclass("weka.core.Utils").splitOptions(option)])
