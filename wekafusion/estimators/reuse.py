"""The fits that an estimator has made, kept so that another test, alpha, method or group costs none of them again."""

from collections.abc import Callable
from typing import Any

from wekafusion.data import Dataset
from wekafusion.engine import Fit, Job, Outcome


class Memory:
    """Outcomes by their fit's key, for one data set at a time. A copy or a pickle of it is empty."""

    def __init__(self) -> None:
        self._digest = ""
        self._outcomes: dict[str, Outcome] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, ()

    def begin(self, data: Dataset) -> None:
        """Forget the fits on other data, and the failures that may not recur."""
        earlier = self._outcomes if data.digest == self._digest else {}
        self._outcomes = {key: outcome for key, outcome in earlier.items() if not outcome.transient}
        self._digest = data.digest

    def around[T](self, job: Job[T], announce: Callable[[Fit], None]) -> Job[T]:
        """The same job, asking only for the fits that are not remembered. Each of those is announced."""
        answers: Any = None
        while True:
            try:
                request = job.send(answers)
            except StopIteration as end:
                return end.value
            answers = [self._outcomes.get(item.key) if isinstance(item, Fit) else None for item in request]
            open_items = {index: request[index] for index, answer in enumerate(answers) if answer is None}
            for item in open_items.values():
                if isinstance(item, Fit):
                    announce(item)
            new = yield [item if isinstance(item, Fit) else self.around(item, announce) for item in open_items.values()]
            for (index, item), answer in zip(open_items.items(), new, strict=True):
                answers[index] = answer
                if isinstance(item, Fit):
                    self._outcomes[item.key] = answer
