"""What a fit leaves behind: fitted members, and a way to get one answer from them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import pandas as pd

from wekafusion.arrays import Floats
from wekafusion.data import Schema
from wekafusion.engine import Outcome
from wekafusion.errors import FitError
from wekafusion.learners import Learner, Model
lazy from wekafusion.estimators.archive import Reader, Writer


@dataclass(frozen=True, eq=False)
class Member:
    """A fitted learner. Printing it shows its rules, its tree or its coefficients."""

    name: str
    description: str
    model: Model = field(repr=False)

    @classmethod
    def of(cls, learner: Learner, outcome: Outcome) -> Member:
        """The result of a `Fit` with `keep`. Raises FitError if that failed."""
        if outcome.model is None:
            raise FitError(f"{learner.name} failed: {outcome.failure}")
        return cls(learner.name, learner.description, outcome.model)

    def predict(self, values: Floats) -> Floats:
        try:
            return self.model.predict(values)
        except FitError as error:
            raise type(error)(f"{self.name} could not predict: {error}") from error

    def __str__(self) -> str:
        return f"=== {self.name}: {self.description} ===\n\n{str(self.model).strip()}\n"


@dataclass(frozen=True, eq=False)
class Summary:
    """A fitted model for people, as plain data. Every text may hold the user's own words, and is not escaped."""

    title: str
    facts: dict[str, str]
    table: pd.DataFrame

    def __str__(self) -> str:
        facts = [f"{name}: {value}" for name, value in self.facts.items()]
        columns = [_aligned(str(name), column) for name, column in self.table.items() if name != "description"]
        rows = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        return "\n".join([self.title, *facts, "", *rows])

    __repr__ = __str__


def _aligned(name: str, column: pd.Series) -> list[str]:
    cells = [
        name,
        *("" if pd.isna(cell) else f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in column),
    ]
    pad = str.rjust if column.dtype.kind in "iuf" else str.ljust
    return [pad(cell, max(map(len, cells))) for cell in cells]


class Predictor(ABC):
    """It must pickle, and its answer for a row must depend on that row alone."""

    kind: ClassVar[str]  # Its name in a model file.

    @property
    @abstractmethod
    def members(self) -> tuple[Member, ...]:
        """The fitted learners, each with a name of its own."""

    @abstractmethod
    def predict(self, values: Floats) -> Floats:
        """probabilities[row, class] for rows laid out like the training data. A row of zeros is no answer."""

    @abstractmethod
    def summary(self) -> Summary: ...

    @abstractmethod
    def store(self, writer: Writer) -> dict[str, Any]:
        """Plain data for the manifest, with arrays and members put through `writer`. It is part of the file format."""

    @classmethod
    @abstractmethod
    def restore(cls, plain: Any, reader: Reader, schema: Schema) -> Self:
        """The inverse of `store`. Any LookupError, TypeError or ValueError is reported as a damaged file."""
