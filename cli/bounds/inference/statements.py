"""Intervals, one-sided limits and tests of losses, each with its method and basis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bounds.estimators.traits import About, FoldFits
from bounds.inference import basis
from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.level import Level
from bounds.inference.losses import Losses
from bounds.inference.methods.method import Method
from bounds.inference.methods.table import DIFFERENCES, INTERVALS, TESTS, TESTS_OF_THE_MEAN, choose
from bounds.inference.reasons import Notes, Reason, Untested, Why, distinct
from bounds.inference.study import Use
from bounds.inference.subgroups import needs_own_prevalence
from bounds.metrics.metric import Metric
from bounds.metrics.of_confusion import OfConfusion
from bounds.stats.arrays import Floats
from bounds.stats.basis import Basis, is_proof, weakest
from bounds.stats.limits import Limits

_SETS_THE_WIDTH = 1.6  # then the fits make up over 60% of the variance


@dataclass(frozen=True, eq=False)
class Intervals:
    """One for each classifier or pair, as losses in the metric's units. NaN stands for none."""

    estimate: Floats
    low: Floats
    high: Floats
    about: About
    method: str | None = None  # None where no interval can be given; the notes say why
    basis: Basis | None = None
    notes: Notes = ()
    missing: tuple[Reason | None, ...] = ()  # why each has no value, where others may have one
    fold_fits: tuple[FoldFits | None, ...] = ()  # by classifier: what takes the place of `about`
    unsteady: Mapping[int, Notes] = field(default_factory=dict)  # where the fits set the width

    def about_one(self, place: int) -> About:
        """The fit that one classifier's limits are about."""
        return (self.fold_fits[place] if self.fold_fits else None) or self.about

    def numbers(self) -> list[tuple[float | None, float | None, float | None]]:
        """The estimate and both limits of each."""
        return list(zip(*map(optional, (self.estimate, self.low, self.high)), strict=True))

    def grounds(self, place: int) -> tuple[str | None, Basis | None, Notes]:
        """The method, basis and notes of one. If it has no limits, there is only the reason."""
        why = self.missing[place] if self.missing else None
        if why and np.isnan(self.low[place]):
            return None, None, (why,)
        return self.method, self.basis, distinct(why, *self.notes, *self.unsteady.get(place, ()))

    def values(self, metric: Metric, of_pairs: bool = False) -> "Intervals":
        """The same as values of the metric, which may be better the higher they are."""
        convert = metric.from_loss_gap if of_pairs else metric.from_loss
        ends = (self.high, self.low) if metric.higher_is_better else (self.low, self.high)
        return replace(
            self, estimate=convert(self.estimate), low=convert(ends[0]), high=convert(ends[1])
        )


@dataclass(frozen=True, eq=False)
class Tests:
    """A two-sided p-value for each pair, not adjusted. NaN stands for none."""

    p: Floats
    method: str | None = None
    basis: Basis | None = None
    notes: Notes = ()


def intervals(losses: Losses, level: Level, method: str | None = None) -> Intervals:
    """Two-sided, for each classifier."""
    return _limits(losses, None, level, method, "interval")


def limits(losses: Losses, level: Level, method: str | None = None) -> Intervals:
    """Limits that each hold alone."""
    return _limits(losses, None, level, method, "interval", "limit")


def simultaneous(losses: Losses, level: Level, method: str | None = None) -> Intervals:
    """Intervals that hold all at once, and so for a classifier chosen by looking at them."""
    # The study follows a winner by plain error only; for the others the union bound must do.
    use: Use = "winner" if losses.aspect == "error" else "interval"
    return _limits(losses, None, level.shared(len(losses.names)), method, use)


def differences(losses: Losses, pairs: Pairs, level: Level, method: str | None = None) -> Intervals:
    """Two-sided, for a minus b in each of `losses.pairs(a, b)`."""
    return _limits(losses, pairs, level, method, "difference")


def difference_limits(
    losses: Losses, pairs: Pairs, level: Level, method: str | None = None
) -> Intervals:
    """Likewise, limits that each hold alone."""
    return _limits(losses, pairs, level, method, "difference", "difference_limit")


def tests(
    losses: Losses, pairs: Pairs, level: Level, name: str | None = None, of_the_mean: bool = False
) -> Tests:
    """Of no difference within each pair. With groups, that is in the typical one unless asked."""
    if why := obstacle(losses):
        return Tests(np.full(len(pairs.a), np.nan), notes=(why,))
    method, notes = choose(TESTS_OF_THE_MEAN if of_the_mean else TESTS, losses, name)
    grounds = basis.of_method(losses, method, "test", level)
    notes += (Why.TYPICAL_GROUP,) if method.of_typical_group else ()
    p = np.where(np.isnan(pairs.difference), np.nan, method.compute(pairs))
    return Tests(p, method.name, grounds.basis, notes + grounds.notes)


def obstacle(losses: Losses) -> Reason | None:
    """Why no interval or test can be given for these losses, if none can."""
    design = losses.trials.design
    if not design.traits.held_out:
        return Why.APPARENT
    if design.of_level and needs_own_prevalence(losses.metric):
        return Why.LEVEL_PREVALENCE
    if design.by_class and losses.uses_class_shares:
        return Why.NEEDS_PREVALENCE if losses.influences else Why.SAMPLED_BY_CLASS
    return Untested(losses.untested[0]) if losses.untested else None


def optional(values: Floats) -> list[float | None]:
    """Plain numbers, with None for NaN."""
    return [None if value != value else value for value in values.tolist()]


def _limits(
    losses: Losses,
    pairs: Pairs | None,
    level: Level,
    name: str | None,
    both: Use,
    alone: Use | None = None,
) -> Intervals:
    """Of the pairs, or else of the classifiers. One-sided if a use for that is given."""
    about = losses.trials.design.traits.about
    estimate = (losses.evidence.estimate if pairs is None else pairs.difference) * losses.scale
    if why := obstacle(losses):
        nothing = np.full_like(estimate, np.nan)
        unknown = losses.untested or why in (Why.NEEDS_PREVALENCE, Why.LEVEL_PREVALENCE)
        estimate = nothing if unknown else estimate
        return Intervals(estimate, nothing, nothing, about, notes=(why,))
    if pairs is None and isinstance(losses.metric, OfConfusion) and losses.metric.prevalence:
        return _at_prevalence(losses, losses.metric, level, name, alone)
    table: Mapping[str, Method[Any]] = INTERVALS if pairs is None else DIFFERENCES
    method, notes = choose(table, losses, name)
    grounds = basis.of_method(losses, method, both, level)
    compute, tail = method.compute, level.delta / 2
    if alone is not None:
        own = basis.of_method(losses, method, alone, level)
        # Each end of an interval is a one-sided limit too, where only the interval is trusted.
        if is_proof(own.basis) or not is_proof(grounds.basis):
            grounds, compute, tail = own, method.one_sided or compute, level.delta
    elif pairs is None and not is_proof(grounds.basis):
        end = basis.of_method(losses, method, "limit", level.shared(2))
        alike = (
            np.allclose(
                *(each(losses.evidence, tail)[1] for each in (compute, method.one_sided or compute))
            )
            if is_proof(end.basis)
            else False
        )
        if alike and both == "interval":
            grounds = replace(grounds, notes=(*grounds.notes, Why.UPPER_END_ALONE))
    low, high = compute(losses.evidence if pairs is None else pairs, tail)
    low, high = (np.where(np.isnan(estimate), np.nan, end * losses.scale) for end in (low, high))
    missing = losses.missing
    if pairs is not None:
        places = zip(pairs.a.tolist(), pairs.b.tolist(), strict=True) if any(missing) else ()
        missing = tuple(missing[a] or missing[b] for a, b in places)
    crowded = method.reads_probes and losses.evidence.crowded
    notes += distinct(*grounds.notes, Why.CROWDED if crowded else None)
    found = Intervals(estimate, low, high, about, method.name, grounds.basis, notes, missing)
    lacking = basis.fold_fits(losses, method)
    if pairs is not None:
        return replace(found, about=next(filter(None, lacking), about))
    unsteady = _unsteady(losses, compute, tail, high - low) if method.reads_probes else {}
    return replace(found, fold_fits=lacking, unsteady=unsteady)


def _unsteady(
    losses: Losses, compute: Callable[[Evidence, float], Limits], tail: float, width: Floats
) -> dict[int, Notes]:
    """The learners whose limits would be far narrower if all their fits were alike."""
    evidence = losses.evidence
    if evidence.spread is None:
        return {}
    low, high = compute(replace(evidence, spread=evidence.spread.removed()), tail)
    learns = (evidence.choices == 1) & ~losses.wavering.any(axis=1)
    notes = distinct(
        Why.UNSTEADY, None if evidence.often or evidence.in_time else Why.UNSTEADY_SEEN_ONCE
    )
    wider = width > _SETS_THE_WIDTH * (high - low) * losses.scale
    return dict.fromkeys(np.flatnonzero(wider & learns).tolist(), notes)


def _at_prevalence(
    losses: Losses, metric: OfConfusion, level: Level, name: str | None, alone: Use | None
) -> Intervals:
    """Both classes' error rates decide it, so it is taken at the corners of their limits."""
    assert metric.positive is not None
    misses, alarms = (
        _limits(losses.of_class(code), None, level.shared(2), name, "interval", alone)
        for code in (metric.positive, 1 - metric.positive)
    )
    estimate, low, high = (
        metric.from_loss_gap(metric.at_rates(*rates) - metric.best)
        for rates in (
            (misses.estimate, alarms.estimate),
            (misses.low, alarms.low),
            (misses.high, alarms.high),
        )
    )
    assert misses.basis is not None
    assert alarms.basis is not None
    return replace(
        misses,
        estimate=estimate,
        low=np.nan_to_num(low, nan=0.0),
        high=np.nan_to_num(high, nan=losses.scale),
        basis=weakest(misses.basis, alarms.basis),
        notes=distinct(*misses.notes, *alarms.notes),
        missing=losses.missing,
    )
