"""Each entry's difference from the reference on one data set, with its confidence interval."""

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from wekafusion.experiment.analysis import UNDECIDED, Analysis
from wekafusion.report.plots import style


def draw(tested: pd.DataFrame, analysis: Analysis, figure: Figure) -> None:
    """`tested` holds rows of `analysis.within`."""
    rows = tested.sort_values("difference", ascending=not analysis.measure.higher_is_better, kind="stable")
    places, significant = np.arange(len(rows)), (rows.outcome != UNDECIDED).to_numpy()
    axes = figure.subplots()
    axes.axvline(0, color=style.BLACK, linewidth=0.8)
    axes.hlines(places, rows.low, rows.high, color=style.GREY, linewidth=1)
    axes.plot(rows.difference[~significant], places[~significant], "o", color=style.BLUE, mfc="white", ms=4.5)
    axes.plot(rows.difference[significant], places[significant], "D", color=style.VERMILION, ms=4.5)
    axes.set_yticks(places, map(style.label, rows.method))
    axes.set_ylim(len(rows) - 0.4, -0.6)
    side = "right" if analysis.measure.higher_is_better else "left"
    axes.set_xlabel(f"{analysis.measure.label} minus that of {style.label(analysis.reference)} ({side} is better)")
    axes.grid()
