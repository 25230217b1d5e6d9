"""The ROC, precision-recall and calibration figures: what each shows, and its caption."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bounds.inference.findings.gathered import DatasetFindings
from bounds.inference.findings.metrics import MetricValue
from bounds.inference.findings.score_curves import Scorer, in_order, scorers
from bounds.metrics.auc import AreaUnderCurve
from bounds.metrics.average_precision import AveragePrecision
from bounds.metrics.brier import Brier
from bounds.metrics.false_alarm_rate import FalseAlarmRate
from bounds.metrics.metric import Metric
from bounds.metrics.miss_rate import MissRate
from bounds.metrics.predictive_values import PositivePredictiveValue
from bounds.metrics.words import Sensitivity, Specificity
from bounds.render.document import Picture
from bounds.render.square import Marks, Square, Trace
from bounds.render.wording import capitalised, level, percent, sentences
from bounds.stats.arrays import Floats
from bounds.stats.basis import Basis, is_proof, weakest
from bounds.stats.score_curves import Polyline
from bounds.workflows.report.paper.words import (
    COVERAGE,
    deciding_runs,
    held_out,
    part_of,
    with_limits,
)
from bounds.workflows.report.pictures import drawn

_MOST_CURVES = 5
_MOST_CALIBRATIONS = 3  # each has up to ten intervals
_FEWEST_FOLDS = 5  # that the study measured
_DIAGONAL = Polyline(np.array([0.0, 1.0]), np.array([0.0, 1.0]))


@dataclass(frozen=True, eq=False)
class _Shown:
    """Several classifiers on one class, or one classifier on several classes."""

    found: DatasetFindings
    scorers: dict[int, Scorer]  # by the place that decides its look
    values: dict[int, MetricValue]
    overall: MetricValue | None  # of the one classifier
    among: int

    @property
    def first(self) -> Scorer:
        return next(iter(self.scorers.values()))

    @property
    def unit(self) -> str:
        return "group" if self.first.losses.trials.design.grouped else "observation"

    @property
    def refers(self) -> bool:
        return any(each.refers for each in self.scorers.values())

    @property
    def of_class(self) -> str:
        return "" if self.overall else f" for '{self.first.label}'"

    @property
    def subject(self) -> str:
        """Goes on from the figure's name."""
        count, of = len(self.scorers), f"on {self.found.entry.name}"
        if self.overall is None:
            text = f"for class '{self.first.label}' {of}"
            return text + f", of {count} of the {self.among} classifiers" * (count < self.among)
        text = f"of {self.overall.classifier} {of}, each class against the rest"
        return text + f" (the {count} worst of {self.among} classes)" * (count < self.among)

    @property
    def at_prevalence(self) -> str:
        prevalence = self.found.entry.stakes.prevalence
        return f", reweighted to a prevalence of {percent(prevalence)}" if prevalence else ""

    def interval(self, bases: Iterable[Basis | None]) -> str:
        approximate = not all(map(is_proof, filter(None, bases)))
        return f"{'approximate ' * approximate}{level(self.found.options.confidence)} CI"

    def heading(self, title: str, marks: str) -> list[str]:
        rows = [*self.values.values(), *filter(None, [self.overall])]
        lines = [marks, f"{capitalised(title)} ({self.interval(each.basis for each in rows)})"]
        if self.overall:
            lines.append(f"{self.overall.classifier}, all classes: {with_limits(self.overall)}")
        return lines

    def trace(self, place: int, line: Polyline | None, marks: Marks) -> Trace:
        scorer, value = self.scorers[place], self.values[place]
        name = scorer.label if self.overall else scorer.classifier
        figure = "gives no scores" if value.value is None else with_limits(value)
        return Trace(name, place, figure, line, marks)


def roc(found: DatasetFindings) -> list[Picture]:
    if (shown := _shown(found, AreaUnderCurve, _MOST_CURVES, with_points=True)) is None:
        return []
    points = _points(shown, Specificity, Sensitivity)
    traces = []
    for place, scorer in shown.scorers.items():
        x, y = 1 - _column(points[place][0]), _column(points[place][1])
        if scorer.refers:  # a referred row is positive by one threshold, and negative by the other
            x = np.hstack([x, _column(scorer.value(FalseAlarmRate))])
            y = np.hstack([1 - _column(scorer.value(MissRate)), y])
        traces.append(shown.trace(place, scorer.roc(), Marks(x, y)))
    marks, bars = _about_points(shown, points)
    negatives = [n for each in shown.scorers.values() if (n := each.negatives_a_split)]
    averaged = None
    if negatives:
        part = part_of(shown.first.evaluation)
        averaged = (
            f"Each curve is the vertical average over the {part}s, weighted by their pairs of a "
            "positive and a negative observation, so that its area is the AUC. The shaded strip is "
            f"one negative {shown.unit} of a {part} wide; the curves do not resolve it, and are "
            "too high towards its left. The points pool all predictions, and may lie off the "
            "curves."
        )
    square = Square(
        "1 \N{MINUS SIGN} specificity",
        f"Sensitivity{shown.of_class}",
        shown.heading("AUC", marks),
        traces,
        ("chance", _DIAGONAL),
        ("unresolved: too few negatives per split", 1 / min(negatives)) if negatives else None,
    )
    two = "A classifier that refers has a point for each threshold." if shown.refers else None
    picture = _picture(square, f"ROC curves {shown.subject}.", averaged, bars, two)
    if not negatives:
        return [picture]
    estimator, advice = (
        shown.first.evaluation.estimator,
        "The grey band is what the splits cannot resolve.",
    )
    if not estimator.traits.has_folds:
        advice += " Larger held-out sets narrow it."
    elif estimator.settings.get("folds", _FEWEST_FOLDS + 1) > _FEWEST_FOLDS:
        advice += f" Fewer folds, as in `cv: {{folds: {_FEWEST_FOLDS}, repeats: 5}}`, narrow it."
    return [replace(picture, advice=advice)]


def pr(found: DatasetFindings) -> list[Picture]:
    if (shown := _shown(found, AveragePrecision, _MOST_CURVES, with_points=True)) is None:
        return []
    points = _points(shown, Sensitivity, PositivePredictiveValue)
    traces = []
    for place, scorer in shown.scorers.items():
        # With referrals the predictive value is that of no threshold.
        point = (_column(each) * (np.nan if scorer.refers else 1) for each in points[place])
        traces.append(shown.trace(place, scorer.precision_recall(), Marks(*point)))
    (marks, bars), share = _about_points(shown, points), shown.first.share
    chance = f"chance (prevalence {percent(share)})", Polyline(_DIAGONAL.x, np.full(2, share))
    square = Square(
        f"Recall (sensitivity){shown.of_class}",
        "Precision (positive predictive value)",
        shown.heading("average precision", marks),
        traces,
        None if shown.overall else chance,
    )
    opening = (
        f"Precision-recall curves {shown.subject}, from all {held_out(found)}predictions"
        f"{shown.at_prevalence}. The area under each is its average precision."
    )
    none = "A classifier that refers has no point." if shown.refers else None
    return [_picture(square, opening, bars, none)]


def calibration(found: DatasetFindings) -> list[Picture]:
    if (shown := _shown(found, Brier, _MOST_CALIBRATIONS, with_points=False)) is None:
        return []
    traces = []
    for place, scorer in shown.scorers.items():
        predicted, *observed = scorer.calibration()
        marks = Marks(np.tile(predicted, (3, 1)), np.array(observed))
        traces.append(shown.trace(place, Polyline(predicted, observed[0]), marks))
    basis, bins = shown.first.calibration_basis, max(each.marks.x.shape[1] for each in traces)
    square = Square(
        f"Predicted probability{shown.of_class}",
        "Observed proportion",
        shown.heading("Brier score", f"Bars: {shown.interval([basis])} of each bin"),
        traces,
        ("perfect calibration", _DIAGONAL),
    )
    caption = (
        f"Calibration {shown.subject}{shown.at_prevalence}. "
        f"{capitalised(f'{held_out(found)}predictions')} are sorted into "
        f"at most {bins} bins of about equal size, with ties kept together. Bars are pointwise "
        f"{level(found.options.confidence)} Clopper-Pearson intervals in which each {shown.unit} "
        f"counts at most once; their coverage is {COVERAGE[basis]}."
    )
    return [_picture(square, caption)]


def _shown(
    found: DatasetFindings, kind: type[Metric], most: int, with_points: bool
) -> _Shown | None:
    """A classifier without that metric is shown only `with_points`, and beside one that has it."""
    values = {e.classifier: e for e in found.metrics if e.metric == kind.name}
    order = in_order(found.metrics, found.recommendation.classifier)
    able = [name for name in order if name in values and values[name].value is not None]
    if not able or (runs := deciding_runs(found)) is None:
        return None
    by_class = scorers(runs, found.options, able[0])
    if len(by_class) > 1:
        own = [each.value(kind) for each in by_class]
        losses = [kind.from_loss_gap(each.value or 0) for each in own]
        worst = sorted(np.argsort(losses, kind="stable")[-most:].tolist())
        chosen = {place: by_class[code] for place, code in enumerate(worst)}
        of_each = {place: own[code] for place, code in enumerate(worst)}
        return _Shown(found, chosen, of_each, values[able[0]], len(by_class))
    names = {order.index(name): name for name in (order if with_points else able)[:most]}
    chosen = {place: scorers(runs, found.options, name)[0] for place, name in names.items()}
    return _Shown(found, chosen, {p: values[name] for p, name in names.items()}, None, len(order))


def _points(shown: _Shown, *kinds: type[Metric]) -> dict[int, list[MetricValue]]:
    return {place: list(map(each.value, kinds)) for place, each in shown.scorers.items()}


def _about_points(shown: _Shown, points: dict[int, list[MetricValue]]) -> tuple[str, str]:
    """For the legend, and for the caption."""
    bases: Sequence[Basis] = [e.basis for pair in points.values() for e in pair if e.basis]
    return f"Points: operating point, with {shown.interval(bases)}", (
        "A point marks where the classifier operates. Its bars are separate "
        f"{level(shown.found.options.confidence)} confidence intervals, whose coverage is "
        f"{COVERAGE[weakest(*bases) if bases else 'textbook']}."
    )


def _column(found: MetricValue) -> Floats:
    return np.array([[found.value], [found.low], [found.high]], dtype=np.float64)


def _picture(square: Square, *caption: str | None) -> Picture:
    return Picture(sentences(*caption), partial(drawn, "scores", square))
