"""The named learners and pools, and how a user's list of learners is understood."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from wekafusion import jvm
from wekafusion.errors import InputError, unknown
from wekafusion.learners.base import Learner
from wekafusion.learners.grids import variants
from wekafusion.learners.weka import WekaLearner
lazy from wekafusion.learners import classical, modern
lazy from wekafusion.learners.scikit import ScikitLearner

# A pool's name, learner names joined by commas, one learner, or a list of learners. A learner is a name, a WEKA command
# line, a wrapper Classifier or a scikit-learn estimator. ("name", learner) and "name=command line" rename it.
LearnerSpecs = Any

PAPER = (
    WekaLearner("DecisionTable", "weka.classifiers.rules.DecisionTable"),
    WekaLearner("JRip", "weka.classifiers.rules.JRip"),
    WekaLearner("PART", "weka.classifiers.rules.PART"),
    WekaLearner("J48", "weka.classifiers.trees.J48", ("-A",)),
    WekaLearner("IBk", "weka.classifiers.lazy.IBk"),
    WekaLearner("KStar", "weka.classifiers.lazy.KStar"),
    WekaLearner("NaiveBayes", "weka.classifiers.bayes.NaiveBayes", ("-K",)),
    WekaLearner("SMO", "weka.classifiers.functions.SMO"),
    WekaLearner("RBFNetwork", "weka.classifiers.functions.RBFNetwork2004"),
    WekaLearner("MultilayerPerceptron", "weka.classifiers.functions.MultilayerPerceptron"),
)
STACKING_META = WekaLearner(
    "model trees", "weka.classifiers.meta.ClassificationViaRegression", ("-W", "weka.classifiers.trees.M5P")
)
SEQUENTIAL_NAMES = ("LDC", "QDC", "NB", "3NN", "TREE")
_MODERN_WEKA = (WekaLearner("RandomTrees", "weka.classifiers.meta.RandomCommittee", ("-I", "50")), PAPER[3])
_MODERN_NAMES = (
    *("RandomTrees", "ExtraTrees", "Boosting", "SVM", "GaussianRidge", "LaplaceRidge"),
    *("LogReg", "LinearDA", "QuadraticDA", "Neighbours"),
)


def _modern() -> Sequence[Learner]:
    return (*_MODERN_WEKA, *modern.POOL)


def _sequential() -> Sequence[Learner]:
    return classical.POOL


# A pool is made only when it or a member is named, so that naming WEKA learners imports no scikit-learn.
POOLS: dict[str, Callable[[], Sequence[Learner]]] = {
    "paper": lambda: PAPER,
    "modern": _modern,
    "sequential": _sequential,
}
_POOL_OF = (
    {learner.name: "paper" for learner in PAPER}
    | dict.fromkeys(_MODERN_NAMES, "modern")
    | dict.fromkeys(SEQUENTIAL_NAMES, "sequential")
)


def resolve(specs: LearnerSpecs, taken: Iterable[str] = ()) -> tuple[Learner, ...]:
    """The learners that `specs` stands for, all checked, each with a name of its own that is not in `taken`."""
    used = set(taken)
    learners = []
    for learner in _expand(specs):
        names = [learner.name]
        if isinstance(learner, WekaLearner) and learner.options and len(" ".join(learner.options)) <= 30:
            names.append(" ".join([learner.name, *learner.options]))
        names += [f"{learner.name} #{number}" for number in range(2, len(used) + 3)]
        name = next(name for name in names if name not in used)
        used.add(name)
        learners.append(learner if name == learner.name else replace(learner, name=name))
    return tuple(learners)


def _expand(spec: Any) -> Iterator[Learner]:
    if isinstance(spec, Learner):
        yield spec
    elif isinstance(spec, str):
        yield from _from_grid(spec)
    elif isinstance(spec, list | tuple):
        for item in spec:
            if isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str):
                yield from _renamed(*item)
            else:
                yield from _expand(item)
    elif hasattr(spec, "jobject"):
        yield WekaLearner.parse(str(jvm.jclass("weka.core.Utils").toCommandLine(spec.jobject)))
    elif hasattr(spec, "as_learner"):
        yield spec.as_learner()
    else:
        yield ScikitLearner.of(spec)


def _from_grid(text: str, name: str | None = None) -> Iterator[Learner]:
    for command, words in variants(text.strip()):
        for learner in _from_text(command):
            yield replace(learner, name=f"{name or learner.name} {words}".rstrip())


def _renamed(name: str, spec: Any) -> Iterator[Learner]:
    if isinstance(spec, str):
        return _from_grid(spec, name)
    return (replace(learner, name=name) for learner in _expand(spec))


def _from_text(text: str) -> Iterator[Learner]:
    if text in POOLS:
        yield from POOLS[text]()
    elif pair := re.fullmatch(r"([^\s=,]+)=(.+)", text, re.DOTALL):
        yield from _renamed(*pair.groups())
    elif "," in text and not re.search(r"\s-", text):
        yield from _expand([word for word in text.split(",") if word.strip()])
    else:
        yield _one(text)


def named(text: str) -> Learner | None:
    """The member of a named pool that has this name, in any case."""
    for name, pool in _POOL_OF.items():
        if name.lower() == text.lower():
            return next(learner for learner in POOLS[pool]() if learner.name == name)
    return None


def _one(text: str) -> Learner:
    if learner := named(text):
        return learner
    known = [*POOLS, *_POOL_OF]
    try:
        return WekaLearner.parse(text)
    except InputError as error:
        if re.fullmatch(r"[\w-]+", text) and "no class" in str(error):
            raise InputError(f"{unknown('learner', text, known)} Or give a WEKA command line.") from None
        raise
