"""Results of any size from random numbers, for testing what is derived from them without running a fit."""

import numpy as np
import pandas as pd

from wekafusion import Results, select
from wekafusion.methods import DEFAULT_METHODS, METHODS

AWKWARD = [
    "<script>alert(1)</script>",
    "50%_&#",
    "=SUM(A1)",
    "日本語のラベル",
    r"$\frac{a|b$ *c* [d](e) ~^",
    "_x\x1b[31m\ny",
]


def names(given, stem):
    return [f"{stem}{number}" for number in range(1, given + 1)] if isinstance(given, int) else list(given)


def made_up(datasets=1, learners=4, methods=DEFAULT_METHODS, rivals=(), folds=5, repeats=1, seed=0):
    """Later learners are worse. `repeats` may be a list, with a number for each data set."""
    random = np.random.default_rng(seed)
    datasets, learners = names(datasets, "set"), names(learners, "learner")
    repeats = np.broadcast_to(repeats, len(datasets)).tolist()
    errors, inner_errors, weights = [], [], []
    for dataset, count in zip(datasets, repeats, strict=True):
        level = random.uniform(0.05, 0.3)
        skill = level + np.linspace(0, 0.15, len(learners)) + random.uniform(0, 0.05, len(learners))
        for repetition, fold in np.ndindex(count, folds):
            key = {"dataset": dataset, "repetition": repetition + 1, "fold": fold + 1}
            inner = random.binomial(200, skill[:, None], (len(learners), 5)) / 200
            for name, row in zip(learners, inner, strict=True):
                inner_errors.append(key | {"learner": name} | {f"inner_{n}": e for n, e in enumerate(row, 1)})
            entries = {}
            for name in methods:
                test = METHODS[name].test
                group = select(inner, test).selected if test else np.ones(len(learners), dtype=bool)
                if name == "select-best":
                    group = np.arange(len(learners)) == inner.mean(axis=1).argmin()
                entries[name] = (0.8 * skill[group].mean(), group.sum(), 0.1 if name == "vote" else 1.0)
                shares = np.where(group, 1 / group.sum(), np.nan)
                weights.append(key | {"method": name} | dict(zip(learners, shares, strict=True)))
            entries |= {name: (skill[n], 1, 0.002 * (1 + n * 7 % 11)) for n, name in enumerate(learners)}
            entries |= dict.fromkeys(rivals, (level, 1, 0.3))
            for name, (rate, members, seconds) in entries.items():
                error = random.binomial(200, rate) / 200
                errors.append(
                    key
                    | {"method": name, "error": error, "members": int(members), "balanced_accuracy": 1 - error}
                    | {"auc": 1 - error / 2, "log_loss": 3 * error, "brier": 1.5 * error, "kappa": 1 - 2 * error}
                    | {
                        "cpu_seconds": seconds * random.uniform(1, 1.5),
                        "train_rows": 200 * (folds - 1),
                        "test_rows": 200,
                    }
                )
    key = ["dataset", "repetition", "fold"]
    facts = {"sha256": "0" * 64, "class": "class", "rows": 200 * folds, "classes": 2, "numeric": 3, "nominal": 1}
    run = {
        "kind": "compare",
        "settings": {
            "learners": {name: f"weka.classifiers.lazy.IBk -K {n}" for n, name in enumerate(learners, 1)},
            "methods": list(methods),
            "against": dict.fromkeys(rivals, "weka.classifiers.trees.RandomForest"),
            "folds": folds,
            "inner_folds": 5,
            "repeats": max(repeats),
            "seed": 1,
            "alpha": 0.05,
            "share_folds": False,
        },
        "software": {"wekafusion": "0.1.0"},
        "datasets": {
            name: facts | {"missing_percent": 0.0, "notices": [], "repetitions": list(range(1, count + 1))}
            for name, count in zip(datasets, repeats, strict=True)
        },
        "fits": {"run": 0, "cached": 0, "failed": 0},
    }
    tables = {
        "errors": pd.DataFrame(errors),
        "inner_errors": pd.DataFrame(inner_errors),
        "weights": pd.DataFrame(weights, columns=[*key, "method", *learners]),
        "failures": pd.DataFrame(columns=[*key, "learner", "message"]),
    }
    return Results(run, tables)


def fail(results, name, dataset, folds, message="It broke."):
    """Record that an entry failed in these folds of a data set."""
    errors, key = results.errors, ["dataset", "repetition", "fold"]
    rows = (errors.method == name) & (errors.dataset == dataset) & errors.fold.isin(folds)
    errors.loc[rows, ["error", "balanced_accuracy", "auc", "log_loss", "brier", "kappa"]] = np.nan
    errors.loc[rows, "members"] = 0
    added = errors.loc[rows, key].assign(learner=name, message=message)
    results.tables["failures"] = pd.concat([results.failures, added]) if len(results.failures) else added
    return results


def awkward():
    """Names that mean something to HTML, LaTeX, Markdown, matplotlib, a spreadsheet or a terminal, in every place."""
    results = made_up(AWKWARD[:4], AWKWARD, ["vote-tukey", "stacking"])
    for facts, name in zip(results.run["datasets"].values(), AWKWARD, strict=False):
        facts |= {"class": name, "notices": [name]}
    return fail(results, AWKWARD[2], AWKWARD[0], [2], " ".join(AWKWARD))
