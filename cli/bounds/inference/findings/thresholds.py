"""What is known of a shipped classifier's rate from the way in which its threshold was set."""

from collections.abc import Iterable, Sequence
from math import isnan

from msgspec import Struct, structs

from bounds.estimators.traits import About
from bounds.inference import basis, reasons
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.reasons import Notes
from bounds.inference.statements import limits
from bounds.inference.trials import Trials
from bounds.metrics.cut import Cut
from bounds.metrics.metric import Metric
from bounds.metrics.table import metric_for
from bounds.stats.arrays import Mask
from bounds.stats.basis import Basis
from bounds.stats.thresholds import upper
from bounds.store.experiment import Evaluation
from bounds.store.records import Run
from bounds.store.thresholds import Ranked, StoredCut

THRESHOLD_METHODS = ("out_of_fold", "rows_aside")


class Threshold(Struct, frozen=True, kw_only=True):
    """One limit of one classifier's requirement."""

    experiment: str
    dataset: str
    classifier: str
    metric: str
    limit: float
    threshold: float  # of the positive class's score
    score: str  # `probability` or `decision value`
    rank: int  # the threshold lets so many of the `rows` be wrong
    rows: int  # of the class, each scored by a fit that had not seen it
    units: float  # the independent rows that they are worth
    upper: float  # on the true rate
    shared: int  # so many statements hold together at the level
    method: str
    basis: Basis
    about: About
    price: str  # the metric in which the classifier pays for its limits
    # By the deciding estimator's held-out scores, cut where the shipped classifier cuts.
    price_at_threshold: float | None = None
    note: Notes = ()

    @property
    def contradicted(self) -> reasons.Contradicted | None:
        return next((each for each in self.note if isinstance(each, reasons.Contradicted)), None)


def thresholds(
    evaluations: Sequence[Evaluation], decides: Evaluation | None, level: Level
) -> list[Threshold]:
    """They hold all at once, and so for whichever classifier is then chosen."""
    found: dict[str, list[Threshold]] = {}
    for evaluation in evaluations:  # every estimator ships the same fit
        for entry, run in zip(evaluation.classifiers, evaluation.runs, strict=True):
            if run.cut is not None and entry.name not in found:
                of_fit, sides = level.shared(run.cut.rivals), run.cut.sides
                found[entry.name] = [
                    _bound(evaluation, entry.name, run.cut, side, of_fit, len(sides))
                    for side in sides
                ]
    unseen = on_test_file(evaluations)
    listed = [
        structs.replace(
            row, note=reasons.distinct(contradiction(row, row.limit, unseen, level), *row.note)
        )
        for rows in found.values()
        for row in rows
    ]
    if decides is None:
        return listed
    stakes = decides.dataset.stakes
    prices = {
        name: loss_as_shipped(decides, name, metric_for(stakes, rows[0].price))
        for name, rows in found.items()
    }
    return [structs.replace(row, price_at_threshold=prices[row.classifier]) for row in listed]


def on_test_file(evaluations: Iterable[Evaluation]) -> Evaluation | None:
    """Of one data set's, that in which the shipped fit itself meets rows that it never saw."""
    return next((each for each in evaluations if each.estimator.traits.on_test_file), None)


def contradiction(
    bound: Threshold, limit: float, unseen: Evaluation | None, level: Level
) -> reasons.Contradicted | None:
    """If the test file's rate is over the limit, or is shown to be over the bound."""
    if unseen is None or run_of(unseen, bound.classifier) is None:
        return None
    losses = Losses.of(unseen).by(metric_for(unseen.dataset.stakes, bound.metric))
    found = limits(losses.only(losses.names.index(bound.classifier)), level)
    observed = float(found.estimate[0])
    if round(observed - limit, 12) > 0 or found.low[0] > bound.upper:
        return reasons.Contradicted(bound.metric, bound.upper, observed)
    return None


def loss_as_shipped(
    evaluation: Evaluation, classifier: str, metric: Metric, rows: Mask | None = None
) -> float | None:
    """By held-out scores of these rows, cut where the shipped classifier cuts, if it has a cut.

    With fewer rows a training part may get a lower rank, and then pays far more.
    """
    run, positive = run_of(evaluation, classifier), evaluation.dataset.stakes.positive
    if run is None or run.cut is None or not run.has_scores or positive is None:
        return None
    trials = Trials.of(evaluation)
    kept = trials.main if rows is None else trials.main & rows[trials.row]
    cut = Cut(run.cut.sides[0].threshold, run.cut.sides[-1].threshold)
    said = cut.applied(evaluation.prediction(run).take(kept), positive)
    loss = metric.loss(trials.truth[kept], said, 2)
    return None if isnan(loss) else loss


def threshold_bound(
    evaluation: Evaluation, classifier: str, metric: Metric, level: Level
) -> Threshold | None:
    """For this classifier and rate alone, if its threshold was set for that rate."""
    run = run_of(evaluation, classifier)
    if run is None or run.cut is None or (metric.counts_referrals and run.cut.may_refer):
        return None
    side = next((each for each in run.cut.sides if each.metric == metric.our_name()), None)
    return None if side is None else _bound(evaluation, classifier, run.cut, side, level)


def run_of(evaluation: Evaluation, classifier: str) -> Run | None:
    named = zip(evaluation.classifiers, evaluation.runs, strict=True)
    return next((run for entry, run in named if entry.name == classifier), None)


def _bound(
    evaluation: Evaluation, name: str, cut: StoredCut, side: Ranked, level: Level, sides: int = 1
) -> Threshold:
    grounds = basis.of_threshold(evaluation, cut, level)
    level = level.shared(sides * cut.candidates)
    high = upper(side.rank, side.rows, side.units, level.delta)
    surer = level.confidence > cut.confidence and high > side.limit
    return Threshold(
        experiment=evaluation.experiment,
        dataset=evaluation.dataset.name,
        classifier=name,
        metric=side.metric,
        limit=side.limit,
        threshold=side.threshold,
        score="probability" if cut.probabilities else "decision value",
        rank=side.rank,
        rows=side.rows,
        units=side.units,
        upper=high,
        shared=level.ways,
        method=THRESHOLD_METHODS[cut.aside > 0],
        basis=grounds.basis,
        about="rest" if cut.aside else "all_rows",
        price=cut.price,
        note=reasons.distinct(*grounds.notes, reasons.SetFor(cut.confidence) if surer else None),
    )
