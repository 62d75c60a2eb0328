"""The figures of the sequential combining replication."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from wekafusion.report.plots.style import BLACK, BLUE, GREY, LIGHT, ORANGE, SKY, VERMILION, WIDTH

_COLUMNS = 4
_MARKS = (("o", BLUE), ("s", ORANGE), ("^", VERMILION), ("D", SKY), ("x", BLACK))


def _boxes(axes: Axes, groups: Sequence[pd.Series], positions: Sequence[float], fill: str, width: float) -> Any:
    line = {"color": BLACK, "linewidth": 0.6}
    drawn = axes.boxplot(
        [group[np.isfinite(group)].to_numpy() for group in groups],
        positions=positions,
        widths=width,
        notch=True,
        patch_artist=True,
        manage_ticks=False,
        boxprops={"facecolor": fill, "linewidth": 0.6},
        whiskerprops=line,
        capprops=line,
        medianprops=line | {"linewidth": 1.0},
        flierprops={"marker": ".", "markersize": 2.5, "markerfacecolor": GREY, "markeredgewidth": 0},
    )
    return drawn["boxes"][0]


def errors_size(datasets: int) -> tuple[float, float]:
    return WIDTH, 0.9 + 1.35 * -(-datasets // _COLUMNS)


def draw_errors(trials: pd.DataFrame, figure: Figure) -> None:
    """A panel for each data set, with the errors of each base learner beside those of its scheme."""
    sets = trials.groupby("dataset", sort=False)
    columns = min(_COLUMNS, len(sets))
    for place, (name, rows) in enumerate(sets, 1):
        axes = figure.add_subplot(-(-len(sets) // columns), columns, place)
        by_learner = {str(learner): each for learner, each in rows.groupby("learner", sort=False)}
        places = range(len(by_learner))
        handles = [
            _boxes(axes, [100 * each[kind] for each in by_learner.values()], [at + shift for at in places], fill, 0.34)
            for kind, shift, fill in (("base", -0.2, "white"), ("combined", 0.2, SKY))
        ]
        axes.set_xticks(places, list(by_learner))
        axes.set_xlim(-0.55, len(places) - 0.45)
        axes.tick_params(labelsize=6, length=2, pad=1.5)
        axes.set_title(str(name), fontsize=8, pad=3)
    figure.supylabel("Error, %", fontsize=9)
    figure.legend(handles, ["base learner", "sequential combining"], loc="outside upper center", ncols=2)


def draw_changes(panels: Mapping[str, pd.DataFrame], figure: Figure) -> None:
    """A panel for each table of relative errors[data set, learner], on one scale."""
    grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, table) in zip(grid, panels.items(), strict=True):
        places = range(table.shape[1])
        axes.axhline(0, color=GREY, linewidth=0.6)
        _boxes(axes, [table[learner] for learner in table], places, LIGHT, 0.6)
        (mean,) = axes.plot(places, table.mean(), "D", color=VERMILION, markersize=3.5, zorder=3)
        axes.set_xticks(places, list(table.columns), rotation=90)
        axes.set_xlim(-0.6, len(places) - 0.4)
        axes.set_title(title, fontsize=8)
    grid[0].set_ylabel("Change in error, % (below 0 is a gain)")
    figure.legend([mean], ["mean"], loc="outside lower right")


def draw_agreement(panels: Mapping[str, pd.DataFrame], figure: Figure) -> None:
    """A panel for each protocol's cells, against the paper's."""
    grid = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (title, cells) in zip(grid, panels.items(), strict=True):
        axes.plot([-100, 0], [-100, 0], color=GREY, linewidth=0.6)
        axes.axhline(0, color=LIGHT, linewidth=0.6, zorder=0)
        for (learner, rows), (marker, colour) in zip(cells.groupby("learner", sort=False), _MARKS, strict=True):
            style = {"markersize": 3.5, "markerfacecolor": "none", "markeredgewidth": 0.8}
            axes.plot(rows.paper, rows.relative_error, marker, color=colour, label=learner, **style)
        axes.set_title(title, fontsize=8)
        axes.set_xlabel("The paper's change, %")
    grid[0].set_ylabel("Our change in error, %")
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(_MARKS))
