"""Why learners were kept or dropped: their inner errors against each test's threshold."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from wekafusion.report.plots import style
from wekafusion.selection import TESTS, Selection

Panel = Mapping[str, tuple[list[str], Selection]]  # For each test, the learners and what it made of them.

_LINES = [(style.VERMILION, "--"), (style.GREY, ":"), (style.BLACK, "-"), (style.ORANGE, "-.")]
_COLUMNS = 3
_PAGE = 8.4  # Inches.


def pages[Item](items: Sequence[Item], learners: Sequence[str]) -> list[tuple[Sequence[Item], tuple[float, float]]]:
    """The items of each figure, one to a panel, and the figure's size."""
    height = 0.85 * style.LINE * len(learners) + 0.5
    each = _COLUMNS * max(int(_PAGE / height), 1)
    chunks = [items[start : start + each] for start in range(0, len(items), each)]
    return [(chunk, (style.WIDTH, height * math.ceil(len(chunk) / _COLUMNS) + 0.55)) for chunk in chunks]


def draw(panels: Mapping[str, Panel], filled: str, kept_label: str, loss: str, figure: Figure) -> None:
    """A panel for each title. The markers show the group of the test named `filled`."""
    learners = list(dict.fromkeys(name for panel in panels.values() for name in panel[filled][0]))
    if len(panels) == 1:
        ((names, selection),) = (panel[filled] for panel in panels.values())
        learners = [names[place] for place in np.argsort(selection.mean_errors, kind="stable")]
    columns = min(len(panels), _COLUMNS)
    grid = figure.subplots(math.ceil(len(panels) / columns), columns, sharey=True, squeeze=False).ravel()
    for axes, (title, panel) in zip(grid, panels.items(), strict=False):
        _panel(axes, learners, panel, filled, kept_label)
        axes.set_title(style.label(title, 72 // columns))
        axes.locator_params(axis="x", nbins=9 // columns)
    for axes in grid[len(panels) :]:
        axes.set_axis_off()
    grid[0].set_yticks(range(len(learners)), map(style.label, learners))
    grid[0].set_ylim(len(learners) - 0.4, -0.6)
    figure.supxlabel(f"mean {loss} over the inner folds", size=8)
    handles, labels = grid[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), columnspacing=1.2)


def _panel(axes: Axes, learners: list[str], panel: Panel, filled: str, kept_label: str) -> None:
    names, chosen = panel[filled]
    places = np.array([learners.index(name) for name in names])
    errors, kept = chosen.mean_errors, chosen.selected
    axes.plot(errors[kept], places[kept], "o", color=style.BLUE, ms=4.5, label=kept_label, zorder=3)
    axes.plot(errors[~kept], places[~kept], "x", color=style.BLACK, ms=4.5, label="dropped", zorder=3)
    for test, (_, selection) in panel.items():
        colour, dashes = _LINES[list(TESTS).index(test) % len(_LINES)]
        look: dict[str, Any] = {"color": colour, "linestyle": dashes, "linewidth": 1.1}
        axes.plot([], [], label=test, **look)
        if math.isfinite(selection.threshold):
            axes.axvline(selection.threshold, **look)
    for place, name in enumerate(learners):
        if name not in names:
            axes.text(0.02, place, "failed", transform=axes.get_yaxis_transform(), va="center", color=style.GREY)
    axes.margins(x=0.07)
    axes.grid(axis="y")
    axes.tick_params(axis="y", length=0)
