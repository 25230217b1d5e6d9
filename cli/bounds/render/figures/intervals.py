"""The interval against the observed error, after Figure 1 of Alippi and Braione (2006)."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bounds.render.figures.canvas import GREY, canvas, series
from bounds.render.wording import level
from bounds.stats import binomial

_ROWS = (10, 30, 100, 1000)


def draw(confidence: float, planned: int | None = None) -> Figure:
    """A pair of curves for each of several test sets, among them the one that was planned."""
    # A size near the planned one would hide it.
    sizes = [rows for rows in _ROWS if planned is None or not 0.6 < rows / planned < 1.7]
    with canvas(5.4) as figure:
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.6)
        for place, rows in enumerate(sorted(sizes if planned is None else [*sizes, planned])):
            errors = np.unique(np.linspace(0, rows, 201).round())
            low, high = binomial.exact(errors, rows, (1 - confidence) / 2)
            look = series(place)
            look.update(marker="", linewidth=2.4 if rows == planned else 1.4)
            name = f"{rows:,}" + (" (planned)" if rows == planned else "")
            axes.plot(errors / rows, high, label=name, **look)
            axes.plot(errors / rows, low, **look)
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="observed error", ylabel="true error")
        axes.set_title(f"Exact two-sided {level(confidence)} intervals")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
        figure.legend(title="test rows", loc="outside lower center", ncols=3)
    return figure
