"""Each classifier within each level of the subgroup columns, and whether the levels differ."""

from collections.abc import Iterator, Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from bounds.inference import basis
from bounds.inference.findings.metrics import listed_metrics
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.options import Options
from bounds.inference.reasons import Notes, Why, distinct
from bounds.inference.statements import Intervals, intervals, obstacle
from bounds.inference.subgroups import Subgroup, subgroups, too_small
from bounds.metrics.auc import AreaUnderCurve
from bounds.metrics.balanced_error import BalancedError
from bounds.metrics.error import Error
from bounds.metrics.metric import Metric
from bounds.metrics.table import metric_for
from bounds.stats import gaps
from bounds.stats.basis import Basis, is_proof, weakest
from bounds.stats.limits import Limits
from bounds.store.experiment import Evaluation


class _Place(Struct, frozen=True, kw_only=True, gc=False):
    experiment: str
    dataset: str
    classifier: str
    estimator: str
    metric: str
    column: str


class SubgroupValue(_Place, frozen=True, kw_only=True, gc=False):
    """One classifier by one metric on the rows of one level. The interval holds for it alone."""

    level: str
    n: int  # tested rows
    positives: int | None  # among them
    too_small: bool
    value: float | None = None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    basis: Basis | None = None
    note: Notes = ()


class SubgroupGap(_Place, frozen=True, kw_only=True, gc=False):
    """The two levels of a column that come nearest to being shown apart."""

    levels: int  # that are large enough, and have a value
    pairs: int  # over all columns and metrics; their intervals hold all at once
    differ: bool | None = None  # None where there is nothing to compare
    worse: str | None = None
    better: str | None = None
    difference: float | None = None  # the worse less the better, in the metric's units
    low: float | None = None
    high: float | None = None
    basis: Basis | None = None
    note: Notes = ()


class _Part(NamedTuple):
    """One level by one metric."""

    subgroup: Subgroup
    losses: Losses | None
    found: Intervals | None

    @property
    def is_judged(self) -> bool:
        return self.losses is not None and not (obstacle(self.losses) or too_small(self.losses))


def by_subgroup(
    evaluation: Evaluation, losses: Losses, options: Options
) -> tuple[list[SubgroupValue], list[SubgroupGap]]:
    """Every metric in every level, and the gaps in the leading ones."""
    entry, parts = evaluation.dataset, dict[tuple[str, Metric], list[_Part]]()
    classes = len(losses.trials.class_counts)
    listed = [] if entry.graded else listed_metrics(entry.stakes, classes, evaluation.may_refer)
    metrics = [metric_for(entry.stakes, Error.name), *listed]
    for column in entry.subgroups:
        for subgroup in subgroups(evaluation, column):
            plain = subgroup.of(losses)
            for metric in metrics:
                own = plain and plain.by(metric)
                found = intervals(own, options.level, options.method) if own else None
                parts.setdefault((column.column, metric), []).append(_Part(subgroup, own, found))
    leading = _leading(entry.metric, metrics, losses) if parts else []
    compared = {
        (column.column, metric): [part for part in parts[column.column, metric] if part.is_judged]
        for column in entry.subgroups
        for metric in leading
    }
    pairs = sum(comb(len(judged), 2) for judged in compared.values())

    def places(column: str, metric: Metric) -> list[dict[str, Any]]:
        shared = {"experiment": evaluation.experiment, "dataset": entry.name, "column": column}
        shared |= {"estimator": evaluation.estimator.name, "metric": metric.name}
        return [shared | {"classifier": name} for name in losses.names]

    return (
        [
            row
            for key, own in parts.items()
            for part in own
            for row in _values(places(*key), part, key[1])
        ],
        [
            row
            for key, judged in compared.items()
            for row in _gaps(places(*key), judged, losses, options, pairs)
        ],
    )


def _leading(chosen: Metric, metrics: Sequence[Metric], losses: Losses) -> list[Metric]:
    """The data set's metric, AUC, and each class's rate. More would only dilute the level."""
    if losses.trials.design.by_class and chosen.uses_class_shares:
        chosen = metric_for(chosen.stakes, BalancedError.name)
    scored = any(each.read for each in losses.answers)
    ranking = [each for each in metrics if scored and isinstance(each, AreaUnderCurve)]
    # A word that the user chose comes later in the table, and takes the place of ours.
    rates = {each.our_name(): each for each in metrics if each.aspect == "class"}
    wanted = [chosen, *ranking, *rates.values()]
    return [each for each in dict.fromkeys(wanted) if each in metrics]


def _values(
    places: Sequence[dict[str, Any]], part: _Part, metric: Metric
) -> Iterator[SubgroupValue]:
    subgroup, losses, found = part
    if losses is None or found is None:
        for place in places:
            yield SubgroupValue(
                **place,
                level=subgroup.level,
                n=0,
                positives=None if metric.positive is None else 0,
                too_small=True,
                note=(Why.LEVEL_UNTESTED,),
            )
        return
    counts, small = losses.trials.class_counts, too_small(losses)
    for at, (value, low, high) in enumerate(found.values(metric).numbers()):
        method, grounds, note = found.grounds(at)
        yield SubgroupValue(
            **places[at],
            level=subgroup.level,
            n=int(counts.sum()),
            positives=None if metric.positive is None else int(counts[metric.positive]),
            too_small=bool(small or losses.untested),
            value=value,
            low=low,
            high=high,
            method=method,
            basis=grounds,
            note=note if value is None else distinct(small, *note),
        )


def _gap_limits(
    parts: Sequence[Losses], independent: bool, level: Level, method: str | None
) -> Limits:
    """Levels by levels by classifiers: two-sided, for the loss in one less that in another."""
    found = [intervals(part, level, method) for part in parts]
    value, low, high = np.swapaxes([(each.estimate, each.low, each.high) for each in found], 0, 1)
    return gaps.between(value, low, high, independent)


def _gaps(
    places: Sequence[dict[str, Any]],
    judged: Sequence[_Part],
    whole: Losses,
    options: Options,
    pairs: int,
) -> Iterator[SubgroupGap]:
    parts = [part.losses for part in judged if part.losses]
    found = [part.found for part in judged if part.found]
    value = np.reshape([each.estimate for each in found], (len(found), len(places)))
    if len(parts) > 1:
        level, apart = options.level.shared(pairs), not _share_groups(judged, whole)
        low, high = _gap_limits(parts, apart, level, options.method)
        grounds = basis.of_gap(parts[0], found[0].method, options.level)
        trusted = np.array([is_proof(each.basis) for each in found])
    for at, place in enumerate(places):
        levels = int(np.isfinite(value[:, at]).sum())
        if levels < 2:
            yield SubgroupGap(**place, levels=levels, pairs=pairs, note=(Why.TOO_FEW_LEVELS,))
            continue
        gap = value[:, at, None] - value[:, at]
        a, b = np.nonzero((gap >= 0) & ~np.eye(len(gap), dtype=bool))
        least = low[a, b, at]
        clearest = np.lexsort((least, (least > 0) & trusted[a] & trusted[b]))[-1]
        worse, better, metric = a[clearest], b[clearest], parts[0].metric
        ends = (metric.from_loss_gap(float(end[worse, better, at])) for end in (low, high))
        lower, upper = sorted(ends)
        both = (found[worse], found[better])
        yield SubgroupGap(
            **place,
            levels=levels,
            pairs=pairs,
            differ=bool(least[clearest] > 0),
            worse=judged[worse].subgroup.level,
            better=judged[better].subgroup.level,
            difference=metric.from_loss_gap(float(gap[worse, better])),
            low=lower,
            high=upper,
            basis=weakest(grounds.basis, *(each.basis or "textbook" for each in both)),
            note=distinct(*both[0].notes, *both[1].notes) or grounds.notes,
        )


def _share_groups(parts: Sequence[_Part], whole: Losses) -> bool:
    """Then what a group has in common may move two levels either way."""
    if (group := whole.trials.group) is None:
        return False
    return bool(
        np.bincount(np.concatenate([np.unique(group[p.subgroup.rows]) for p in parts])).max() > 1
    )
