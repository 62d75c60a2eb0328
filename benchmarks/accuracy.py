"""`auto` and the modern pool, on data sets that they were not designed on. docs/auto.md has the findings.

    python benchmarks/accuracy.py [RUN ...] [--data-dir DIR] [--cache-dir DIR] [--out DIR]

Each RUN (design, paper, modern) writes a result folder under --out. Then the tables are printed from the folders there.
From an empty cache the three take about 80, 150 and 25 CPU-minutes.
"""

import argparse
from pathlib import Path

import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from wekafusion import Results, compare
from wekafusion.data import catalogue
from wekafusion.experiment import significance
from wekafusion.learners import resolve
from wekafusion.methods import DEFAULT_METHODS, METHODS, PAPER_METHODS, Method
from wekafusion.report.document import p_text

ROWS = catalogue.names("tsoumakas2005")  # In the order of the paper's Table 2.
TEST_SETS = ROWS[1::2]
DESIGN_SETS = [name for name in ROWS[::2] if name not in ("anneal", "segment", "soybean")]
FOLDERS = {"design": "design-sets", "paper": "test-sets-paper-pool", "modern": "test-sets-modern-pool"}


class FinalEstimator(ClassifierMixin, BaseEstimator):
    """What scikit-learn's StackingClassifier does with out-of-fold probabilities, so that no member is fitted again."""

    def fit(self, X, y):
        self.columns_ = slice(1, None, 2) if len(set(y)) == 2 else slice(None)
        self.model_ = LogisticRegression().fit(X[:, self.columns_], y)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X):
        return self.model_.predict_proba(X[:, self.columns_])


STACKING_CLASSIFIER = Method("StackingClassifier", meta=resolve(FinalEstimator())[0])
RUNS = {
    "design": {"data": DESIGN_SETS, "methods": [*DEFAULT_METHODS, "auto"]},
    "paper": {"data": TEST_SETS, "methods": [*DEFAULT_METHODS, "auto"], "share_folds": True},
    "modern": {
        "data": TEST_SETS,
        "learners": "modern",
        "methods": ["select-best", "weighted-vote-scott-knott", "cawpe", "greedy", "auto", STACKING_CLASSIFIER.name],
        "against": [RandomForestClassifier(), HistGradientBoostingClassifier()],
        "share_folds": True,
    },
}


def table(means: pd.DataFrame, ours: str) -> str:
    """Each column of `means` beside the one called `ours`."""
    errors = means.apply(significance.geometric_mean)
    ranks = significance.ranks(means).mean(axis=0)
    lines = ["| | Error | `auto`'s change | Mean rank | Wins, ties, losses | Wilcoxon p |", "|---" + "|--:" * 5 + "|"]
    for name, rank in zip(means, ranks, strict=True):
        excess = means[ours] - means[name]
        record = ", ".join(map(str, significance.wins_ties_losses(excess, 0)))
        versus = [f"{errors[ours] / errors[name] - 1:+.1%}", record, p_text(significance.wilcoxon(excess))]
        change, record, p = ["", "", ""] if name == ours else versus
        lines.append(f"| {name} | {errors[name]:.4f} | {change} | {rank:.2f} | {record} | {p} |")
    return "\n".join(lines)


def findings(results: dict[str, Results]) -> None:
    for run in ("design", "paper"):
        print(f"{FOLDERS[run]}\n\n{table(results[run].means()[RUNS[run]['methods']], 'auto')}\n")
    paper, modern = results["paper"].means(), results["modern"].means()
    best = paper[list(PAPER_METHODS)].apply(significance.geometric_mean).idxmin()
    rivals = [*RUNS["modern"]["methods"], *results["modern"].settings["against"]]
    both = modern[rivals].join(paper[[best, "auto"]].add_prefix("paper pool, "))
    print(f"{FOLDERS['modern']}\n\n{table(both, 'auto')}\n")
    seconds = {run: results[run].means("cpu_seconds")["auto"] for run in ("paper", "modern")}
    ratios = seconds["modern"] / seconds["paper"]
    print(
        f"CPU seconds of auto for one outer fold of every set: {seconds['paper'].sum():.0f} with the paper's pool, "
        f"{seconds['modern'].sum():.0f} with the modern one. By set, the ratio runs from {ratios.min():.2f} to "
        f"{ratios.max():.2f}, with a median of {ratios.median():.2f}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="*", metavar="RUN")
    parser.add_argument("--data-dir")
    parser.add_argument("--cache-dir", default=True)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "results" / "auto")
    given = parser.parse_args()
    METHODS[STACKING_CLASSIFIER.name] = STACKING_CLASSIFIER
    for run in given.runs:
        results = compare(**RUNS[run], probabilities=False, data_dir=given.data_dir, cache=given.cache_dir)
        results.save(given.out / FOLDERS[run])
    if all((given.out / folder).is_dir() for folder in FOLDERS.values()):
        findings({run: Results.read(given.out / folder) for run, folder in FOLDERS.items()})


if __name__ == "__main__":
    main()
