"""The critical-difference diagram of Demšar (2006)."""

import math

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from wekafusion.report.plots import style

_BAR = 0.45  # The room for one bar, in rows of labels.
_TOP = 2.8  # The room above the axis.


def cliques(sorted_ranks: list[float], critical: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of two or more whose ranks differ by less than `critical`."""
    runs: list[tuple[int, int]] = []
    for first, rank in enumerate(sorted_ranks):
        last = int(np.searchsorted(sorted_ranks, rank + critical)) - 1
        if last > first and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    return runs


def _bars(ranks: pd.Series, critical: float, differ: bool) -> list[tuple[int, int]]:
    return cliques(sorted(ranks), critical if differ else math.inf)


def size(ranks: pd.Series, critical: float, differ: bool) -> tuple[float, float]:
    rows = _TOP + _BAR * len(_bars(ranks, critical, differ)) + math.ceil(len(ranks) / 2) + 2
    return max(style.WIDTH, 2 * style.inches(ranks.index) + 3.6), style.LINE * rows


def draw(ranks: pd.Series, critical: float, differ: bool, reference: str, figure: Figure) -> None:
    """Unless the ranks `differ` by Friedman's test, no pair may be told apart, and one bar joins all."""
    ranks = ranks.sort_values(kind="stable")
    bars, half = _bars(ranks, critical, differ), math.ceil(len(ranks) / 2)
    start = 1.2 + _BAR * len(bars)
    low, high = math.floor(ranks.min()), math.ceil(ranks.max())
    low, high = (low, high) if high > low else (1, len(ranks))
    high = max(high, min(math.ceil(low + critical), len(ranks)))
    margin = 0.03 * (high - low)

    axes = figure.subplots()
    axes.set(xlim=(low - margin, high + margin), ylim=(start + half - 0.5, -_TOP))
    axes.set_axis_off()
    axes.plot([low, high], [0, 0], color=style.BLACK, linewidth=0.8)
    for tick in range(low, high + 1, math.ceil((high - low) / 11)):
        axes.plot([tick, tick], [0, -0.25], color=style.BLACK, linewidth=0.8)
        axes.text(tick, -0.35, str(tick), ha="center", va="bottom")
    fits = critical <= high - low
    if fits:
        axes.plot([low, low + critical], [-1.7, -1.7], "|-", color=style.BLACK, linewidth=0.8)
    axes.text(low, -2, f"CD = {critical:.2f}{'' if fits else ', more than the whole axis'}", va="bottom")

    for place, (name, rank) in enumerate(ranks.items()):
        left = place < half
        edge, row = (low - margin, start + place) if left else (high + margin, start + len(ranks) - 1 - place)
        axes.plot([rank, rank, edge], [0, row, row], color=style.GREY, linewidth=0.6)
        parts = ["", f"{rank:.2f}", style.label(str(name))]
        text = style.SPACE.join(reversed(parts) if left else parts)
        weight = "bold" if name == reference else "normal"
        axes.text(edge, row, text, ha="right" if left else "left", va="center", weight=weight)
    for number, (first, last) in enumerate(bars):
        ends = [ranks.iloc[first], ranks.iloc[last]]
        axes.plot(ends, [0.6 + _BAR * number] * 2, "s-", color=style.BLUE, linewidth=2.5, ms=2.5, mew=0)
