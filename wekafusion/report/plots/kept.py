"""How often each learner was kept, as a grid of shaded numbers."""

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from wekafusion.report.plots import style

_CELL = 0.3  # Inches: room for three digits.
_MOST_ACROSS = 14  # A larger pool goes down the page, unless there are yet more data sets.


def _upright(shares: pd.DataFrame) -> pd.DataFrame:
    return shares.T if shares.shape[1] > max(_MOST_ACROSS, len(shares)) else shares


def size(shares: pd.DataFrame) -> tuple[float, float]:
    rows, columns = _upright(shares).axes
    cell = _CELL if len(columns) <= _MOST_ACROSS else 0.21
    slant = 0.72 * style.inches(columns)
    width = style.inches(rows) + cell * len(columns) + slant + 0.3
    return max(width, 2.8), 1.1 * style.LINE * len(rows) + slant + 0.65


def draw(shares: pd.DataFrame, title: str, figure: Figure) -> None:
    """`shares` has a column for each learner."""
    shares = _upright(shares)
    values = shares.to_numpy()
    rows, columns = values.shape
    axes = figure.subplots()
    axes.imshow(values, cmap="Blues", vmin=0, vmax=1.15, aspect="auto", interpolation="none")
    for (row, column), share in np.ndenumerate(values):
        colour = "white" if share > 0.72 else style.BLACK
        axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=colour, size=6.5, in_layout=False)
    figure.supxlabel(title, size=8)
    axes.xaxis.tick_top()
    axes.set_xticks(range(columns), map(style.label, shares.columns), rotation=45, ha="left", rotation_mode="anchor")
    axes.set_yticks(range(rows), map(style.label, shares.index))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
