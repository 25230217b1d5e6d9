"""The default for metrics such as AUC and F1: from each row's influence on the value.

The constants come from the study in docs/evidence.md.
"""

from typing import Any

import numpy as np
from scipy import special

from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.methods import last_rows
from bounds.inference.methods.last_rows import ALONE, Way
from bounds.inference.methods.measured import STRAY, luckiest_column
from bounds.inference.methods.method import (
    STATISTICS,
    DifferenceMethod,
    IntervalMethod,
    TestMethod,
)
from bounds.stats import moments
from bounds.stats.arrays import Floats, Mask
from bounds.stats.groups import missed_share
from bounds.stats.limits import Limits, clipped, normal_quantile, ratio
from bounds.stats.moments import Moments

# How much of one more row, at its worst, the upper limit allows for: of a ranking, where a row
# seldom falls at the very end; of an AUC by many fits; and of anything else, groups included.
_OF_A_RANKING, _OF_RANKINGS, _WHOLE = 0.6, 0.25, 1.0
# And at least, in a difference: two rankings may agree on all but a kind of row that was not drawn.
_OF_A_PAIR = 0.8
# A fit leans to one class or another in jumps, which a ranking does not see.
_LEANING = 2.0
# What the rows' variance is multiplied by: where fits are many but test each row seldom, where a
# few periods stand for all, and where the guess is the class that had most luck in the sample.
_SELDOM, _FEW_PERIODS, _LUCKIEST = 1.5, 2.0, 2.0
_PAIRS = 1.1
# Likewise of a loss that is no ranking: a sample's class shares may inflate it, and the luckiest of
# a column's codes, which every fold then flags, may lower it.
_UNRANKED = 1.5
# Of the rows on which fits are apart, this much counts, and more as they outweigh the others.
_APART, _FAR_APART = 0.5, 2.0
_STRAY_IN_A_RANKING = 1  # one row or group may be the only one of its kind, and lost when held out
_HANDFUL = 2  # a loss that rests on so few rows, as a precision can, may be all stray ones
_OF_BROKEN_TIES = 0.1  # what a pooled ranking gains, for each pair whose tie the pooling breaks
_CURVED = 2.0  # a precision, or the like, gains more from each false alarm fewer
_FREEDOM = 9  # the spread is measured on about ten fits


def interval(evidence: Evidence, tail: float) -> Limits:
    """The limits for the rows' luck, each joined in quadrature with the spread between fits."""
    own, (least, most), times = _moments(evidence), _readings(evidence), _times(evidence)
    below, above = _sides(_between_fits(evidence) + _unlike(evidence), _shifts(evidence))

    def reach(
        loss: Floats, units: Floats, of_fits: Floats, times: float, tail: float = tail
    ) -> Floats:
        """Up from this loss. Half of the room for an unseen row also serves for the spread."""
        of_rows, t = own.variance * times, -special.stdtrit(_FREEDOM, tail)
        whole = moments.upper(loss, of_rows, units / times, tail) - loss
        smooth = (whole + np.minimum(whole, normal_quantile(tail) * np.sqrt(of_rows))) / 2
        return np.asarray(np.maximum(whole, np.hypot(smooth, t * np.sqrt(of_fits))))

    least_times = _UNRANKED if evidence.refits and not own.ranks else 1.0
    if evidence.refits:
        stray = _STRAY_IN_A_RANKING if own.ranks else STRAY
        least = np.where(np.round(least * own.above, 8) > stray, least, 0)
        least = np.where(np.round(own.below, 8) > _HANDFUL, least, 0)
    learnt = last_rows.still_learnt(evidence, least, own.differ, _shifts(evidence).min(axis=0))
    units, seen, (gain, loss) = own.above / _row(evidence), _seen(evidence), _moves(evidence)
    downs = [
        reach(1 - least, own.below, below, times * least_times) + learnt,
        reach(1 - least, own.below, seen, 1.0, tail / ALONE) + gain,
    ]
    ups = [
        reach(most, units, above + _of_a_guess(evidence), times),
        reach(most, units, 0 * above, max(luckiest_column(evidence), least_times)),
        reach(most, units, seen, 1.0, tail / ALONE) + loss,
    ]
    highest = np.maximum(most + np.max(ups, axis=0), _unseen(evidence, tail))
    return clipped(least - np.max(downs, axis=0), highest)


def difference(pairs: Pairs, tail: float) -> Limits:
    unseen, best = _unseen(pairs.evidence, tail), _best(pairs.evidence)
    lows, highs = [best[pairs.a] - unseen[pairs.b]], [unseen[pairs.a] - best[pairs.b]]
    for way in _ways(pairs):
        lows.append(moments.difference(way.least, way.below, way.units, tail / way.share)[0])
        highs.append(moments.difference(way.most, way.above, way.units, tail / way.share)[1])
    return np.min(lows, axis=0), np.max(highs, axis=0)


def test(pairs: Pairs) -> Floats:
    """The level at which `difference` first leaves out zero."""
    ways = _ways(pairs)
    better, worse = np.where(ways[0].gap > 0, [pairs.b, pairs.a], [pairs.a, pairs.b])
    undrawn = (1 - _best(pairs.evidence)[worse]) ** _draws(pairs.evidence)[better]
    seen = [way.share * moments.difference_p(way.gap, way.towards_zero, way.units) for way in ways]
    return np.asarray(np.clip(2 * ALONE * undrawn, np.max(seen, axis=0), 1))


def _ways(pairs: Pairs) -> list[Way]:
    assert pairs.moments is not None
    way = Way(*_gaps(pairs), *_of_pairs(pairs))
    seen = pairs.moments.variance + _unshared(pairs, _seen(pairs.evidence))
    at_odds = np.abs(pairs.difference) + pairs.moments.variance * way.units
    return [way, way.moved(pairs, _moves(pairs.evidence), at_odds, way.units, seen)]


def _moves(evidence: Evidence) -> Limits:
    shifts, learns = _shifts(evidence)[:2], ~_wavers(evidence)
    extremes = shifts.min(axis=0), shifts.max(axis=0)
    gain, loss = last_rows.moves(evidence, evidence.estimate, extremes, _moments(evidence))
    return gain * learns * (_CURVED if _moments(evidence).by_shares else 1), loss * learns


def _unseen(evidence: Evidence, tail: float) -> Floats:
    """A kind of row that scores worst of all may be so common, and yet not have been drawn."""
    return missed_share(_draws(evidence), tail / ALONE)


def _draws(evidence: Evidence) -> Floats:
    own = _moments(evidence)
    return np.minimum(own.above, np.maximum(own.counted, own.above) / luckiest_column(evidence))


def _of_pairs(pairs: Pairs) -> tuple[Floats, Floats, Floats]:
    """The units that each pair is worth, and the variances below and above."""
    evidence, a, b = pairs.evidence, pairs.a, pairs.b
    assert pairs.moments is not None
    own, times = _moments(evidence), _PAIRS * _times(evidence)
    fits, guess = _between_fits(evidence), _of_a_guess(evidence)
    variance = pairs.moments.variance * times + _unshared(pairs, fits)
    variance += _unlike(evidence)[a] + _unlike(evidence)[b]
    below, above = _sides(variance, pairs.gap(_shifts(evidence).T).T)
    times = max(times, luckiest_column(evidence))
    below, above = (np.maximum(each, pairs.moments.variance * times) for each in (below, above))
    step = np.maximum(max(_row(evidence), _OF_A_PAIR) / own.above, evidence.estimate / own.below)
    return 1 / (np.maximum(step[a], step[b]) * times), below + guess[b], above + guess[a]


def _unshared(pairs: Pairs, variance: Floats) -> Floats:
    """Of each difference, from the variances between the fits of its two classifiers."""
    assert pairs.moments is not None
    a, b = variance[pairs.a], variance[pairs.b]
    return np.maximum(a + b - 2 * pairs.moments.alike * np.sqrt(a * b), 0)


def _between_fits(evidence: Evidence) -> Floats:
    """The variance that comes of the fits not being all alike. A guesser's readings span them."""
    own = _moments(evidence)
    unseen = own.apart * (_APART + _FAR_APART * ratio(own.apart, own.apart + own.variance))
    return np.asarray(
        _seen(evidence) * (1 if own.ranks else _LEANING) + unseen * ~_wavers(evidence)
    )


def _seen(evidence: Evidence) -> Floats:
    own = _moments(evidence)
    # It comes out below 0 where the rows of a split offset each other, which shows a change too.
    seen = np.max([own.in_splits, -2 * own.in_splits, own.on_probes], axis=0)
    return np.where(_wavers(evidence), 0.0, seen)


def _unlike(evidence: Evidence) -> Floats:
    """The variance that comes of a shipped fit that is of another kind than the tested ones."""
    return np.square(_moments(evidence).unlike)


def _shifts(evidence: Evidence) -> Floats:
    """Three readings of where the shipped fit stands. Influences say nothing of a guesser's."""
    own = _moments(evidence)
    tied = np.minimum(_OF_BROKEN_TIES * own.untied, evidence.estimate)
    return np.array([np.where(_wavers(evidence), 0.0, own.shift), own.drift, tied])


def _sides(variance: Floats, shifts: Floats) -> Limits:
    """What is added below and above: the shipped fit's shift counts on its own side."""
    better, worse = shifts.min(axis=0, initial=0), shifts.max(axis=0, initial=0)
    return variance + better**2, variance + worse**2


def _of_a_guess(evidence: Evidence) -> Floats:
    """Added above: the commonest class of a sample is commoner there than elsewhere."""
    guesses = _wavers(evidence) | np.isclose(evidence.estimate, evidence.chance)
    return np.where(guesses & evidence.refits, (_LUCKIEST - 1) * _moments(evidence).variance, 0.0)


def _wavers(evidence: Evidence) -> Mask:
    return np.asarray(evidence.guesses[:, 0] < evidence.guesses[:, 1])


def _readings(evidence: Evidence) -> Limits:
    """The least and greatest defensible loss. One beyond chance may come from the splitting."""
    least, most = _best(evidence), evidence.guesses[:, 1]
    return np.minimum(least, evidence.chance) if evidence.refits else least, most


def _best(evidence: Evidence) -> Floats:
    own = _moments(evidence)
    best = np.fmin(evidence.guesses[:, 0], own.least)
    return np.asarray(
        best - last_rows.past_the_columns(evidence, best, own.differ * ~_wavers(evidence))
    )


def _gaps(pairs: Pairs) -> Limits:
    """Likewise of each difference."""
    evidence, a, b = pairs.evidence, pairs.a, pairs.b
    best, worst = _best(evidence), evidence.guesses[:, 1]
    every = [pairs.gap(_readings(evidence)[0]), best[a] - worst[b], worst[a] - best[b]]
    return np.min(every, axis=0), np.max(every, axis=0)


def _times(evidence: Evidence) -> float:
    if evidence.in_time:
        return _FEW_PERIODS
    return _SELDOM if evidence.refits and not evidence.often else 1.0


def _row(evidence: Evidence) -> float:
    if not _moments(evidence).ranks or evidence.largest is not None:
        return _WHOLE
    return _OF_RANKINGS if evidence.refits and not _moments(evidence).by_shares else _OF_A_RANKING


def _moments(evidence: Evidence) -> Moments:
    assert evidence.moments is not None
    return evidence.moments


_TERMS: dict[str, Any] = {
    "name": "influence",
    "assumptions": "Independent rows or groups, none of which can move the value far.",
    "aspects": STATISTICS,
    "default_for": lambda traits: True,
    "adapts": True,
    "reads_probes": True,
    "in_a_paper": "a variance from each {unit}'s influence on the metric (Hampel, 1974), "
    "with any variance between the resampled fits added",
}
METHODS = (
    IntervalMethod(
        summary="For AUC, F1 and the like: by each row's influence.",
        compute=interval,
        one_sided=lambda evidence, tail: interval(evidence, tail * ALONE),
        **_TERMS,
    ),
    DifferenceMethod(
        summary="The differences that the influence test accepts.",
        compute=difference,
        one_sided=lambda pairs, tail: difference(pairs, tail * ALONE),
        **_TERMS,
    ),
    TestMethod(
        summary="For AUC, F1 and the like: a paired score test.",
        compute=test,
        interval="influence",
        **_TERMS,
    ),
)
