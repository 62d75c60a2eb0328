"""WEKA's fold plan and the bootstrap, as row indices. Plans are made before any fit and need no Java."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from wekafusion.arrays import Ints
from wekafusion.errors import InputError

INNER_SEED = 1  # The default of WEKA's Stacking.


@dataclass(frozen=True, eq=False)
class Split:
    """Rows to train on and rows to predict. The order of both matters to some learners."""

    train: Ints
    test: Ints

    @cached_property
    def digest(self) -> str:
        rows = np.concatenate([[len(self.train)], self.train, self.test])
        return hashlib.sha256(rows.astype("<u4").data).hexdigest()


@dataclass(frozen=True, eq=False)
class InnerFold:
    """A split within an outer training fold. Of its test rows, those from `start` to `stop` belong to this fold."""

    split: Split
    start: int = 0
    stop: int | None = None

    @property
    def part(self) -> slice:
        return slice(self.start, self.stop)

    @property
    def rows(self) -> Ints:
        return self.split.test[self.part]


@dataclass(frozen=True, eq=False)
class OuterFold:
    """An outer split with its inner folds. `stacked` is `split` with the training rows in Stacking's order."""

    split: Split
    inner: tuple[InnerFold, ...]
    stacked: Split


class JavaRandom:
    """java.util.Random, whose algorithm is fixed by the Java specification."""

    _MULTIPLIER = 0x5DEECE66D
    _MASK = 2**48 - 1

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ self._MULTIPLIER) & self._MASK

    def next_int(self, bound: int) -> int:
        while True:
            self._state = (self._state * self._MULTIPLIER + 0xB) & self._MASK
            bits = self._state >> 17
            if bound & (bound - 1) == 0:
                return (bound * bits) >> 31
            if bits - bits % bound + bound <= 2**31:
                return bits % bound

    def permutation(self, size: int) -> Ints:
        """The order that Instances.randomize leaves `size` rows in."""
        order = list(range(size))
        for last in range(size - 1, 0, -1):
            other = self.next_int(last + 1)
            order[last], order[other] = order[other], order[last]
        return np.array(order, dtype=np.int64)


def check_size(rows: int, folds: int, inner_folds: int | None = None, name: str = "The data") -> None:
    """Refuse a plan that would leave a fold without rows."""
    if rows < folds:
        raise InputError(f"{name} has {rows} labelled rows, fewer than the {folds} folds. Use fewer folds.")
    training_rows = rows - -(-rows // folds)
    if inner_folds is not None and training_rows < inner_folds:
        raise InputError(
            f"{name} leaves {training_rows} rows in a training fold, fewer than the {inner_folds} inner folds. "
            "Use fewer inner folds."
        )


def cross_validation(labels: Ints, folds: int, seed: int) -> list[Split]:
    """The splits of WEKA's Evaluation.crossValidateModel with `new Random(seed)`."""
    check_size(len(labels), folds)
    first, shuffles = _shuffles(len(labels), folds, seed)
    tests = np.array_split(first[_stratified(labels[first], folds)], folds)
    return [
        Split(np.concatenate(tests[:fold] + tests[fold + 1 :])[shuffle], tests[fold])
        for fold, shuffle in enumerate(shuffles)
    ]


def nest(labels: Ints, outer: Split, inner_folds: int) -> OuterFold:
    """`outer` with the inner folds that WEKA's Stacking would make of its training rows."""
    local = cross_validation(labels[outer.train], inner_folds, INNER_SEED)
    inner = tuple(InnerFold(Split(outer.train[split.train], outer.train[split.test])) for split in local)
    return OuterFold(outer, inner, Split(np.concatenate([fold.rows for fold in inner]), outer.test))


def share(outer: list[Split]) -> list[OuterFold]:
    """Use the other outer folds as each fold's inner folds: the fit that leaves out folds i and j serves both."""
    inner: list[list[InnerFold]] = [[] for _ in outer]
    for (i, first), (j, second) in combinations(enumerate(outer), 2):
        split = Split(first.train[~np.isin(first.train, second.test)], np.concatenate([first.test, second.test]))
        inner[i].append(InnerFold(split, start=len(first.test)))
        inner[j].append(InnerFold(split, stop=len(first.test)))
    return [OuterFold(split, tuple(folds), split) for split, folds in zip(outer, inner, strict=True)]


def bootstrap(rows: int, seed: int) -> Split:
    """As many rows as there are, drawn with replacement, to train on; the rows never drawn, to test on."""
    # RandomState's stream is frozen, so a newer numpy draws the same rows.
    drawn = np.random.RandomState(seed).randint(rows, size=rows, dtype=np.int64)
    return Split(drawn, np.setdiff1d(np.arange(rows), drawn))


@lru_cache(maxsize=3)
def _shuffles(rows: int, folds: int, seed: int) -> tuple[Ints, list[Ints]]:
    """One generator shuffles all rows, then each training fold in turn. Inner plans ask for the same sizes often."""
    random = JavaRandom(seed)
    first = random.permutation(rows)
    return first, [random.permutation(rows - len(test)) for test in np.array_split(first, folds)]


def _stratified(labels: Ints, folds: int) -> Ints:
    """Instances.stratify: gather each class by swaps, in order of appearance, then deal the rows out in turn."""
    order = np.arange(len(labels))
    start = 0
    while start < len(labels):
        rest = order[start:].tolist()
        found = np.flatnonzero(labels[order[start:]] == labels[rest[0]]).tolist()
        for place, position in enumerate(found):
            rest[place], rest[position] = rest[position], rest[place]
        order[start:] = rest
        start += len(found)
    return np.concatenate([order[fold::folds] for fold in range(folds)])
