"""Do shared folds lead to the conclusions of the standard plan? Another seed shows how far chance moves them.

    python benchmarks/shared_folds.py [--data-dir DIR] [--cache-dir DIR]

It runs the paper's pool on the ten quickest of the paper's sets, three times over: about 12 CPU-minutes.
"""

import argparse

from wekafusion import compare
from wekafusion.methods import DEFAULT_METHODS

SETS = ["iris", "labor", "balance-scale", "wine", "glass", "hepatitis", "heart-statlog", "heart-s", "ecoli", "diabetes"]
PLANS = {"standard": {}, "shared": {"share_folds": True}, "standard, seed 2": {"seed": 2}}
SHOWN = ["select-best", "weighted-vote", "weighted-vote-scott-knott", "stacking", "greedy"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir")
    parser.add_argument("--cache-dir", default=True)
    given = parser.parse_args()
    runs = [compare(SETS, data_dir=given.data_dir, cache=given.cache_dir, **plan) for plan in PLANS.values()]
    methods = list(DEFAULT_METHODS)
    standard = runs[0]

    def row(title, figure) -> None:
        print("|", " | ".join([title, *map(figure, runs)]), "|")

    def same(outcomes):
        return lambda run: f"{(outcomes(run) == outcomes(standard)).sum()} of {len(outcomes(run))}"

    print(f"| | {' | '.join(PLANS)} |\n|---|--:|--:|--:|")
    for name in SHOWN:
        row(
            f"Geometric mean error, `{name}`",
            lambda run, name=name: f"{run.across_datasets().geometric_mean[name]:.4f}",
        )
    for test in ("tukey", "hsu", "scott-knott"):
        row(f"Mean group size, {test}", lambda run, test=test: f"{run.means('members')[f'vote-{test}'].mean():.2f}")
    row(
        "Mean distance from the standard plan's errors",
        lambda run: f"{(run.means() - standard.means())[methods].abs().mean().mean():.4f}",
    )
    row(
        "Same outcome against stacking, within a set",
        same(lambda run: run.significance().query("method != 'stacking'").outcome),
    )
    row(
        "Same outcome against stacking, across the sets",
        same(lambda run: run.across_datasets().outcome.drop("stacking")),
    )


if __name__ == "__main__":
    main()
