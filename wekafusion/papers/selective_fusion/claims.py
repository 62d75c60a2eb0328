"""The paper's claims, each as an inequality that the results meet or do not.

A claim holds if our figures satisfy it. Its uncertainty comes from a bootstrap over the data sets.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from wekafusion.arrays import Floats
from wekafusion.experiment.significance import geometric_mean
from wekafusion.methods import PAPER_METHODS
from wekafusion.papers.selective_fusion.findings import SELECTIVE, SF, STANDARD, Findings
from wekafusion.papers.selective_fusion.protocol import POOL_SIZES
from wekafusion.papers.selective_fusion.published import SHORT_NAMES

SAMPLES = 2000
SEED = 1

Figures = dict[str, Floats]  # Each figure in every sample of data sets. Sample 0 is the data sets as they are.


@dataclass(frozen=True)
class Claim:
    """`figures` shows the inequality that is nearest to failing, or fails by most.

    `gap` is its left side minus its right, which `low` and `high` bound with 95% confidence. `support` is the share of
    samples in which the whole claim holds.
    """

    section: str
    text: str
    holds: bool
    figures: str
    gap: float
    low: float
    high: float
    support: float


def claims(findings: Findings) -> list[Claim]:
    sets = len(findings.errors)
    samples = np.vstack([np.arange(sets), np.random.RandomState(SEED).randint(sets, size=(SAMPLES, sets))])
    return [
        *_on_errors(findings, samples),
        *_on_wins(findings, samples),
        *_on_groups_and_cost(findings, samples),
        *_on_pool_sizes(findings, samples),
    ]


def judge(section: str, text: str, figures: Figures, pairs: Sequence[tuple[str, str]], ties: bool = False) -> Claim:
    """The claim that in every pair the first figure is below the second or, with `ties`, not above it."""
    gaps = np.array([figures[first] - figures[second] for first, second in pairs]).round(12)
    met = gaps.max(axis=0) <= 0 if ties else gaps.max(axis=0) < 0
    worst = int(gaps[:, 0].argmax())
    shown = ", ".join(f"{name} {figures[name][0]:.4g}" for name in pairs[worst])
    if not gaps[:, 1:].std():  # One data set, or no difference on any: resampling says nothing.
        return Claim(section, text, bool(met[0]), shown, gaps[worst, 0], np.nan, np.nan, np.nan)
    low, high = np.quantile(gaps[worst, 1:], [0.025, 0.975])
    return Claim(section, text, bool(met[0]), shown, gaps[worst, 0], low, high, float(met[1:].mean()))


def _resampled(table: pd.DataFrame, samples: np.ndarray, geometric: bool = False) -> Figures:
    values = table.to_numpy()[samples.T]
    averages = geometric_mean(values) if geometric else values.mean(axis=0)
    return {SHORT_NAMES.get(name, name): column for name, column in zip(table.columns, averages.T, strict=True)}


def _on_errors(findings: Findings, samples: np.ndarray) -> Iterator[Claim]:
    errors = _resampled(findings.errors[list(PAPER_METHODS)], samples, geometric=True)
    tests, votes = ("Tuk", "Hsu", "S&K"), ("V", "WV")
    inequalities = {
        "Select-best beats voting": [("ES", "V")],
        "Weighted voting beats select-best": [("WV", "ES")],
        "Weighted voting beats voting": [("WV", "V")],
        "Stacking is the best standard method": [("SMT", other) for other in ("ES", "V", "WV")],
        "Each selected group beats the whole pool": [(f"{vote} {test}", vote) for vote, test in product(votes, tests)],
        "Scott-Knott is the best test": [(f"{vote} S&K", f"{vote} {test}") for vote, test in product(votes, tests[:2])],
        "Tukey beats Hsu": [(f"{vote} Tuk", f"{vote} Hsu") for vote in votes],
        "Every selective method beats stacking": [(SHORT_NAMES[name], "SMT") for name in SELECTIVE],
    }
    for text, pairs in inequalities.items():
        yield judge("5", text, errors, pairs)


def _on_wins(findings: Findings, samples: np.ndarray) -> Iterator[Claim]:
    selective = [PAPER_METHODS.index(name) for name in SELECTIVE]
    for name in STANDARD:
        rival = PAPER_METHODS.index(name)
        counts = {"losses": findings.wins[:, rival, selective], "wins": findings.wins[:, selective, rival]}
        figures = {side: count.mean(axis=1)[samples].sum(axis=1) for side, count in counts.items()}
        if name == "stacking":
            text = "Selective Fusion is at least as good as stacking: no more significant losses than wins"
        else:
            text = f"Selective Fusion has more significant wins than losses against {name}"
        yield judge("5", text, figures, [("losses", "wins")], ties=name == "stacking")


def _on_groups_and_cost(findings: Findings, samples: np.ndarray) -> Iterator[Claim]:
    sizes = _resampled(findings.group_sizes, samples)
    text = "Scott-Knott keeps the fewest learners, and Tukey the most"
    yield judge("5", text, sizes, [("scott-knott", "hsu"), ("hsu", "tukey")])
    seconds = _resampled(findings.seconds, samples)
    pairs = [(SHORT_NAMES[name], "SMT") for name in SELECTIVE]
    yield judge("6.1", "Every selective method takes less CPU time than stacking", seconds, pairs)


def _on_pool_sizes(findings: Findings, samples: np.ndarray) -> Iterator[Claim]:
    curves = findings.curves(samples)
    sizes = sorted(POOL_SIZES)
    names = {name: SHORT_NAMES[name] for name in STANDARD} | {SF: "SF"}
    errors = {f"{short} at {size}": curves[name][size].to_numpy() for name, short in names.items() for size in sizes}

    def beats(winner: str, others: str, at: Sequence[int]) -> list[tuple[str, str]]:
        return [(f"{winner} at {size}", f"{other} at {size}") for other, size in product(others.split(), at)]

    inequalities = {
        "Weighted voting beats voting at every pool size": beats("WV", "V", sizes),
        "Stacking beats both votes at every pool size": beats("SMT", "V WV", sizes),
        "Select-best is the best standard method with 3 to 5 learners": beats("ES", "V WV SMT", [3, 4, 5]),
        "Select-best is the worst method with 8 or 9 learners": [
            pair for other in ("V", "WV", "SMT", "SF") for pair in beats(other, "ES", [8, 9])
        ],
        "Selective Fusion is the best method with more than 3 learners": beats("SF", "ES V WV SMT", sizes[1:]),
        "Stacking improves with every learner added": [(f"SMT at {size}", f"SMT at {size - 1}") for size in sizes[1:]],
        "The lowest error of all is Selective Fusion's with 9 learners": [
            ("SF at 9", other) for other in errors if other != "SF at 9"
        ],
    }
    for text, pairs in inequalities.items():
        yield judge("6.2", text, errors, pairs)
