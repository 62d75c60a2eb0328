"""Error against the number of learners in the pool: Figure 1 of the Selective Fusion paper."""

from typing import Any

import pandas as pd

from wekafusion.report.plots.style import BLACK, BLUE, GREY, LIGHT, ORANGE, VERMILION

_LOOKS = [(VERMILION, "v", "-."), (GREY, "o", ":"), (ORANGE, "s", "--"), (BLACK, "^", "-"), (BLUE, "D", "-")]


def draw(curves: pd.DataFrame, figure: Any) -> None:
    """`curves` has a row for each pool size and a column for each method. The last one stands out."""
    axes = figure.subplots()
    for (name, errors), (colour, marker, dash) in zip(curves.items(), _LOOKS, strict=True):
        last = name == curves.columns[-1]
        face = colour if last else "white"
        axes.plot(errors, color=colour, marker=marker, mfc=face, ls=dash, lw=2.2 if last else 1.3, label=name)
    axes.set(xticks=curves.index, ylabel="geometric mean error")
    axes.set_xlabel("learners in the pool (the worst dropped by test error, as in the paper)")
    axes.grid(axis="y", color=LIGHT, linewidth=0.5)
    figure.legend(loc="outside upper center", ncols=len(_LOOKS), frameon=False, handlelength=2.8, columnspacing=1.2)
