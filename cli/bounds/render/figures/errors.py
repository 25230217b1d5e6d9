"""A forest plot: each classifier's errors, intervals and bound on one axis."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from bounds.analysis.estimates import Estimate
from bounds.analysis.findings import DatasetFindings
from bounds.analysis.risk_bounds import Bound
from bounds.render.figures.canvas import GREY, INK, canvas, label, series
from bounds.render.sections.parts import in_reading_order, rate_axis
from bounds.render.wording import level

_MOST_CLASSIFIERS = 30
_MOST_LINES = 60  # beyond it, only the estimator that decides is drawn
_NAME_BESIDE = 14  # a longer name stands above its intervals
_INCHES_A_LINE = 0.125
_APPARENT = {"marker": "x", "color": GREY, "linestyle": "none", "clip_on": False}
_BOUND = {"marker": "<", "color": INK, "markerfacecolor": "white", "linestyle": "none"}


def draw(found: DatasetFindings) -> Figure:
    grouped = in_reading_order(found.estimates, found)
    kinds = {each.name: each.kind for each in found.entry.estimators}
    apparent = [each for each in found.estimates if kinds[each.estimator] == "resubstitution"]
    held_out = {name: rows for name, rows in grouped.items() if kinds[name] != "resubstitution"}
    ordered = (each for rows in grouped.values() for each in sorted(rows, key=lambda e: e.error))
    everyone = list(dict.fromkeys(each.classifier for each in ordered))
    names = _shortlist(everyone, found.recommendation.classifier)
    if len(names) * len(held_out) > _MOST_LINES:
        held_out = dict([next(iter(held_out.items()))])
    above = max(map(len, names)) > _NAME_BESIDE
    pitch = max(len(held_out), 1) + (1.6 if above else 1)
    tops = {name: place * pitch for place, name in enumerate(names)}
    bounds = [each for each in found.bounds if each.headline and each.classifier in tops]
    keys = len(held_out) + bool(apparent) + len({(b.basis, b.vacuous) for b in bounds}) + 1
    with canvas(0.9 + 0.19 * keys + _INCHES_A_LINE * pitch * len(names)) as figure:
        axes = figure.subplots()
        legend: dict[str, Line2D] = {}
        for place, rows in enumerate(held_out.values()):
            legend |= _intervals(axes, [e for e in rows if e.classifier in tops], tops, place)
        if shown := [each for each in apparent if each.classifier in tops]:
            points = [each.error for each in shown], [tops[each.classifier] for each in shown]
            (legend["apparent error (optimistic)"],) = axes.plot(*points, **_APPARENT)
        if found.facts is not None:
            guess = axes.axvline(found.facts.majority_error, color=GREY, linestyle=":", linewidth=1)
            legend["always guessing the majority"] = guess
        drawn = [e for rows in (*held_out.values(), apparent) for e in rows if e.classifier in tops]
        rates = [e.high or e.error for e in drawn] + [b.upper or 0 for b in bounds if not b.vacuous]
        end = rate_axis(rates).high
        if found.facts is not None and found.facts.majority_error > end:
            del legend["always guessing the majority"]
        legend |= _bounds(axes, bounds, tops, end)
        _frame(axes, tops, pitch, above, found.recommendation.classifier)
        axes.set_xlim(-0.015 * end, end * 1.015)
        extent = f" ({len(names)} of {len(everyone):,} classifiers)" * (len(names) < len(everyone))
        axes.set_xlabel(f"error, with {level(found.options.confidence)} interval{extent}")
        figure.legend(legend.values(), list(legend), loc="outside lower left", labelspacing=0.3)
    return figure


def _shortlist(names: Sequence[str], recommended: str | None) -> list[str]:
    """The best so many, and always the one that is recommended."""
    return [n for place, n in enumerate(names) if place < _MOST_CLASSIFIERS or n == recommended]


def _intervals(
    axes: Axes, rows: Sequence[Estimate], tops: dict[str, float], place: int
) -> dict[str, Line2D]:
    if not rows:
        return {}
    look = series(place) | {"linestyle": "none"}
    spans = [e for e in rows if e.low is not None and e.high is not None]
    axes.hlines(
        [tops[each.classifier] + place for each in spans],
        [each.low or 0 for each in spans],
        [each.high or 0 for each in spans],
        color=look["color"],
    )
    heights = [tops[each.classifier] + place for each in rows]
    (marks,) = axes.plot([each.error for each in rows], heights, clip_on=False, **look)
    return {f"{label(rows[0].estimator, 34, 1)} ({rows[0].basis or 'no interval'})": marks}


def _bounds(
    axes: Axes, bounds: Sequence[Bound], tops: dict[str, float], end: float
) -> dict[str, Line2D]:
    """A vacuous bound must not stretch the axis: past its end, it is drawn there."""
    legend = {}
    for each in bounds:
        upper, look = each.upper or 0, dict(_BOUND)
        name = f"one-sided upper bound ({each.basis})"
        if upper > end:
            name, look["marker"] = "vacuous bound, beyond the axis", ">"
        elif each.basis == "guaranteed":
            look["markerfacecolor"] = INK
        (legend[name],) = axes.plot(min(upper, end), tops[each.classifier], clip_on=False, **look)
    return legend


def _frame(
    axes: Axes, tops: dict[str, float], pitch: float, above: bool, recommended: str | None
) -> None:
    """Names and stripes. A star and bold type mark the recommended classifier."""
    lead = 1.9 if above else 1
    for place, (name, top) in enumerate(tops.items()):
        if place % 2 == 0:
            axes.axhspan(top - lead, top - lead + pitch, color="#f4f4f4", linewidth=0, zorder=0)
    texts = [f"{'★ ' * (name == recommended)}{label(name, 52, 1)}" for name in tops]
    if above:
        axes.set_yticks([])
        labels = [
            axes.text(0.01, top - 0.75, text, fontsize=9, transform=axes.get_yaxis_transform())
            for text, top in zip(texts, tops.values(), strict=True)
        ]
    else:
        axes.set_yticks([top - 1 + pitch / 2 for top in tops.values()], texts)
        labels = axes.get_yticklabels()
    for name, text in zip(tops, labels, strict=True):
        text.set(fontweight="bold" if name == recommended and not above else "normal")
        text.set_in_layout(not above)
    if recommended in tops:
        axes.set_title("★ recommended", fontweight="normal", fontsize=9, color=GREY)
    axes.set_ylim(len(tops) * pitch - lead, -lead)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=None))
    axes.grid(axis="x")
