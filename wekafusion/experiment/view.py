"""What to ask of results: which measure, by which test, against which reference. None of it needs a new fit."""

from dataclasses import dataclass

from wekafusion.errors import unknown


@dataclass(frozen=True)
class Measure:
    label: str
    higher_is_better: bool = False
    format: str = ".4f"


MEASURES = {
    "error": Measure("error"),
    "balanced_accuracy": Measure("balanced accuracy", higher_is_better=True),
    "auc": Measure("AUC", higher_is_better=True),
    "log_loss": Measure("log loss"),
    "brier": Measure("Brier score"),
    "kappa": Measure("kappa", higher_is_better=True),
    "cpu_seconds": Measure("CPU time (s)"),
    "members": Measure("number of members", format=".2f"),
}
T_TESTS = {"corrected": "corrected resampled t-test", "plain": "plain paired t-test"}


@dataclass(frozen=True)
class View:
    """`measure` is a column of errors.csv, and `test` is used within a data set. All are compared with `reference`."""

    measure: str = "error"
    test: str = "corrected"
    reference: str | None = None

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise unknown("measure", self.measure, MEASURES)
        if self.test not in T_TESTS:
            raise unknown("test", self.test, T_TESTS)
