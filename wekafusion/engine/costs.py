"""What fits cost, learned as the run goes. It orders the queue, sizes batches and gives the time remaining."""

from collections import Counter
from dataclasses import dataclass

from wekafusion.engine.fit import Fit

Kind = tuple[str, str]  # A data set's name and a learner's name. Fits of one kind take about the same time.


def kind_of(fit: Fit) -> Kind:
    return fit.data.name, fit.learner.name


@dataclass(frozen=True)
class Progress:
    """Fits finished and planned, and the wall seconds still needed, once there is something to go by."""

    done: int
    total: int
    seconds_left: float | None


class Costs:
    def __init__(self) -> None:
        self._seconds: dict[Kind, float] = {}
        self._timed: Counter[Kind] = Counter()
        self._done: Counter[Kind] = Counter()
        self._planned: Counter[Kind] = Counter()
        self._sizes: dict[str, float] = {}

    def plan(self, kind: Kind, fits: int, size: float) -> None:
        """Announce fits that will be asked for. Until timed, they are taken to cost in proportion to `size`."""
        self._planned[kind] += fits
        self._sizes[kind[0]] = size

    def time(self, kind: Kind, seconds: float) -> None:
        # Recent fits count most: the first ones also pay for loading and compiling the learner's code.
        self._timed[kind] += 1
        mean = self._seconds.get(kind, 0.0)
        self._seconds[kind] = mean + (seconds - mean) / min(self._timed[kind], 4)

    def finish(self, kind: Kind) -> None:
        self._done[kind] += 1

    def seconds(self, kind: Kind) -> float:
        """The time of one fit. A kind not yet timed counts as the longest, so it is tried first."""
        return self._seconds.get(kind, float("inf"))

    def progress(self, slots: int) -> Progress:
        left = self._planned - self._done
        done = self._done.total()
        rates: dict[str, list[float]] = {}
        for (dataset, learner), seconds in list(self._seconds.items()):
            if dataset in self._sizes:
                rates.setdefault(learner, []).append(seconds / self._sizes[dataset])
        if not rates:
            return Progress(done, done + left.total(), None)
        per_unit = {learner: sum(seen) / len(seen) for learner, seen in rates.items()}
        usual = sum(per_unit.values()) / len(per_unit)
        work = sum(
            fits * self._seconds.get(kind, per_unit.get(kind[1], usual) * self._sizes[kind[0]])
            for kind, fits in left.items()
        )
        return Progress(done, done + left.total(), work / slots)
