"""A measure against CPU time. The names stand in the margin in the order of their points, so that none overlap."""

import pandas as pd
lazy from matplotlib.figure import Figure

from wekafusion.experiment.view import Measure
from wekafusion.report.plots import style

_LOOKS = {"method": ("o", style.BLUE), "learner": ("s", style.ORANGE), "rival": ("^", style.BLACK)}
_LEAST_SECONDS = 1e-5  # A fit may be too quick for the clock, and a logarithmic axis has no zero.


def front(points: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    """The points that nothing as cheap beats, from the cheapest."""
    ordered = points.sort_values(["seconds", "value"], ascending=[True, not higher_is_better])
    best = ordered.value.cummax() if higher_is_better else ordered.value.cummin()
    return ordered[~best.duplicated()]


def draw(points: pd.DataFrame, name: str, measure: Measure, figure: Figure) -> None:
    """`points` has a `role`, a `value` and `seconds` for each entry."""
    points = points.assign(seconds=points.seconds.clip(lower=_LEAST_SECONDS), value=points.value.round(10))
    points = points.sort_values(["value", "seconds"])
    axes = figure.subplots()
    axes.set(xscale="log", xlabel="CPU seconds for one outer fold (logarithmic)", ylabel=name)
    steps = front(points, measure.higher_is_better)
    axes.step(steps.seconds, steps.value, where="post", color=style.BLACK, linewidth=0.8, linestyle="--")
    for role, rows in points.groupby("role"):
        marker, colour = _LOOKS[str(role)]
        axes.plot(rows.seconds, rows.value, marker, color=colour, mec=style.BLACK, mew=0.4, ms=5, label=role, zorder=3)
    left, right = points.seconds.min() / 2, points.seconds.max() * 1.5
    axes.set_xlim(left, max(right, 100 * left))  # Two decades always hold two labelled ticks.
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.grid(axis="x")
    axes.hlines(points.value, points.seconds, axes.get_xlim()[1], color=style.LIGHT, linewidth=0.6, zorder=1)
    for place, (entry, value) in enumerate(points.value.items()):
        axes.annotate(
            f"{value:{measure.format}}{style.SPACE}{style.label(str(entry))}",
            (1, value),
            (1.14, (place + 0.5) / len(points)),
            xycoords=("axes fraction", "data"),
            textcoords="axes fraction",
            va="center",
            weight="bold" if entry in steps.index else "normal",
            arrowprops={
                "arrowstyle": "-",
                "color": "#A0A0A0",
                "lw": 0.6,
                "relpos": (0, 0.5),
                "shrinkB": 0,
                "patchA": None,
            },
        )
    figure.legend(loc="outside upper left", ncols=3)
