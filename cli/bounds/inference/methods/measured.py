"""The default under resampling: the luck of the rows, and the measured spread between the fits.

The constants come from the study in docs/evidence.md.
"""

from math import log
from typing import Any

import numpy as np

from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.methods import last_rows
from bounds.inference.methods.last_rows import ALONE, APART_IN_A_ROW, Way
from bounds.inference.methods.method import SHARED, DifferenceMethod, IntervalMethod, TestMethod
from bounds.stats import binomial, paired
from bounds.stats.arrays import Floats
from bounds.stats.limits import Limits, clipped, normal_p, normal_quantile, ratio
from bounds.stats.spread import Spread

# What the rows' variance is multiplied by, with probes and without: where each row is tested often,
# and where it is not.
_OFTEN, _SELDOM = (1.0, 1.3), (1.5, 2.5)
_PAIRS = 1.05
# Two fits' errors differ by at most the share that they are apart on; this much of it is taken.
_OF_APART = 0.6
# A fit leans to one class or another, in jumps that a variance understates.
_BY_CLASS = 2.0
# On top of that for pairs: like learners lean further apart than the folds of each.
_PAIRS_BY_CLASS = 2.0
# Added to the dispersion between periods, which a handful of them often understates.
_FEW_PERIODS = 1.0
# So few mistakes, or successes, may all be the work of the rows that were held out.
STRAY, _STRAY_SUCCESSES = 5, 2
# Fits whose columns are unknown are taken to have had so many.
_USUAL_COLUMNS = 30
# Where splits hold out less, a smaller lead is enough for a column to win in all of them.
_FEW_HELD_OUT = 0.05


def interval(evidence: Evidence, tail: float) -> Limits:
    """The exact binomial limits with the spread between fits, or with what the last rows may do."""
    (least, most), units = _readings(evidence), evidence.units
    assert evidence.spread is not None
    times = _times(evidence, evidence.spread, _periods(evidence))
    below, above = _sides(_of_each(evidence), evidence.spread)
    least = np.where(evidence.count(least) > STRAY, least, 0)
    apart = np.maximum(evidence.spread.apart, evidence.spread.of_a_row * APART_IN_A_ROW)
    learnt = last_rows.still_learnt(evidence, least, apart, evidence.spread.shift)
    most = np.where(evidence.count(1 - most) > _STRAY_SUCCESSES, most, 1)
    above = above + _of_a_guess(evidence)
    (gain, loss), seen = (
        _moves(evidence),
        _seen(evidence, evidence.spread) * (evidence.choices == 1),
    )
    downs = [
        _reach(least, units / times, below, tail) + learnt,
        _reach(least, units, seen, tail / ALONE) + gain,
    ]
    ups = [
        _reach(1 - most, units / times, above, tail),
        _reach(1 - most, units / luckiest_column(evidence), 0 * above, tail),
        _reach(1 - most, units, seen, tail / ALONE) + loss,
    ]
    return clipped(least - np.max(downs, axis=0), most + np.max(ups, axis=0))


def luckiest_column(evidence: Evidence) -> float:
    """The least that the rows' variance is multiplied by, on the side that flatters a fit.

    Of many equally good columns, one may lead so far by luck that every fold picks it. The fits
    are then all alike, so no spread shows it. The squared lead grows as the log of their number.
    """
    columns = evidence.columns or _USUAL_COLUMNS
    times = 2 if np.all(evidence.test_ratio < _FEW_HELD_OUT) else 1
    return 1 + times * max(log(columns / 2), 0) / 3 if evidence.refits else 1.0


def _moves(evidence: Evidence) -> Limits:
    """Those of each classifier. Of one that only guesses, the readings span all fits already."""
    spread, learns = evidence.spread, evidence.choices == 1
    assert spread is not None
    gain, loss = last_rows.moves(evidence, evidence.held_out, (spread.shift, spread.shift), spread)
    return (gain + last_rows.in_clumps(evidence) * spread.probed) * learns, loss * learns


def _reach(rate: Floats, rows: Floats, variance: Floats, tail: float) -> Floats:
    """Down from this rate. The exact limit's room for whole counts also serves for the spread."""
    errors = np.round(rate * rows, 8)
    exact = rate - binomial.exact_lower(errors, rows, tail)
    smooth = np.maximum(exact - 0.5 / rows, 0)
    return np.maximum(exact, np.hypot(smooth, normal_quantile(tail) * np.sqrt(variance)))


def difference(pairs: Pairs, tail: float) -> Limits:
    """Tango's interval, with the spread between fits added to its variance."""

    def limit(way: Way, gap: Floats, end: float, more: Floats) -> Floats:
        only_a, only_b = np.multiply(pairs.counts(gap), way.units / pairs.units)
        return paired.tango_limit(only_a, only_b, way.units, tail / way.share, end, more)

    ways = _ways(pairs)
    least, most = ways[0].least, ways[0].most
    low = np.min([limit(way, way.least, -1, way.below) for way in ways], axis=0)
    high = np.max([limit(way, way.most, 1, way.above) for way in ways], axis=0)
    # Where one of them alone is wrong on all but a few stray rows, it may be so on all.
    all_a, all_b = (pairs.units - pairs.counts(gap)[0] <= STRAY for gap in (most, -least))
    return np.where(all_b & (least < 0), -1.0, low), np.where(all_a & (most > 0), 1.0, high)


def test(pairs: Pairs) -> Floats:
    """The level at which `difference` first leaves out zero."""

    def p(way: Way) -> Floats:
        of_rows = np.maximum(pairs.disagreement, np.abs(way.gap)) / way.units
        return way.share * normal_p(ratio(way.gap, np.sqrt(of_rows + way.towards_zero)))

    return np.asarray(np.max([p(way) for way in _ways(pairs)], axis=0))


def _ways(pairs: Pairs) -> list[Way]:
    assert pairs.spread is not None
    way, seen = Way(*_gaps(pairs), *_of_pairs(pairs)), _seen(pairs.evidence, pairs.spread)
    return [way, way.moved(pairs, _moves(pairs.evidence), pairs.disagreement, pairs.units, seen)]


def _between_fits(evidence: Evidence, spread: Spread, units: Floats) -> Floats:
    """The variance that comes of the fits not being all alike."""
    apart = np.maximum(_OF_APART * np.abs(spread.apart), spread.unlike)
    unseen = np.maximum(spread.of_a_row, 0) / units + np.square(apart)
    return np.asarray(_seen(evidence, spread) + unseen * (1 if evidence.plain else _BY_CLASS))


def _seen(evidence: Evidence, spread: Spread) -> Floats:
    seen = np.maximum(np.maximum(spread.in_splits, spread.on_probes), 0)
    return np.asarray(seen * (1 if evidence.plain else _BY_CLASS))


def _of_each(evidence: Evidence) -> Floats:
    """The same by classifier. Of one that only guesses, the readings span all fits already."""
    assert evidence.spread is not None
    variance = _between_fits(evidence, evidence.spread, evidence.units)
    return np.where(evidence.choices > 1, 0.0, variance)


def _sides(variance: Floats, spread: Spread) -> Limits:
    """What is added below and above: the shipped fit's shift counts on its own side."""
    return variance + np.minimum(spread.shift, 0) ** 2, variance + np.maximum(spread.shift, 0) ** 2


def _of_a_guess(evidence: Evidence) -> Floats:
    """Added above: the commonest class of a sample is commoner there than elsewhere."""
    rate = evidence.guesses[:, 0]
    return np.asarray(np.log(evidence.choices) * rate * (1 - rate) / evidence.units)


def _of_pairs(pairs: Pairs) -> tuple[Floats, Floats, Floats]:
    """The rows that each pair is worth, and the variances below and above."""
    evidence, a, b = pairs.evidence, pairs.a, pairs.b
    assert pairs.spread is not None
    periods, guess = _periods(evidence), _of_a_guess(evidence)
    times = _PAIRS * _times(evidence, pairs.spread, np.maximum(periods[a], periods[b]))
    own, guessing = _of_each(evidence), evidence.choices > 1
    variance = _between_fits(evidence, pairs.spread, pairs.units)
    variance = np.where(guessing[a] | guessing[b], own[a] + own[b], variance)
    variance *= 1 if evidence.plain else _PAIRS_BY_CLASS
    below, above = _sides(variance, pairs.spread)
    more = np.maximum(luckiest_column(evidence) - times, 0)
    counted = more * pairs.disagreement / pairs.units  # it stands for so much of the spread
    return (
        pairs.units / (times + more),
        np.maximum(below - counted, 0) + guess[b],
        np.maximum(above - counted, 0) + guess[a],
    )


def _times(evidence: Evidence, spread: Spread, periods: Floats) -> Floats:
    probed, unprobed = _OFTEN if evidence.often else _SELDOM
    if not evidence.plain:  # what it has beyond 1 stands for the spread between fits
        probed = 1 + (probed - 1) * _BY_CLASS
    return periods * np.where(spread.probed == 1, probed, unprobed)


def _periods(evidence: Evidence) -> Floats:
    """Rows that resemble their neighbours show as periods that differ by more than luck."""
    return np.where(evidence.in_time, np.maximum(evidence.dispersion, 1) + _FEW_PERIODS, 1.0)


def _readings(evidence: Evidence) -> Limits:
    """The least and the greatest defensible estimate."""
    every = [*evidence.readings, *evidence.guesses.T]
    return np.maximum(np.min(every, axis=0) - _forgiven(evidence), 0), np.max(every, axis=0)


def _forgiven(evidence: Evidence) -> Floats:
    """The part of the estimate that may come of the rows which the tested fits lacked."""
    assert evidence.spread is not None
    apart = np.maximum(evidence.spread.apart, evidence.spread.of_a_row) * (evidence.choices == 1)
    return np.maximum(evidence.thin, last_rows.past_the_columns(evidence, evidence.held_out, apart))


def _gaps(pairs: Pairs) -> Limits:
    """Likewise of each difference."""
    evidence, a, b = pairs.evidence, pairs.a, pairs.b
    best, worst = evidence.guesses.T
    every = [*map(pairs.gap, evidence.readings), best[a] - worst[b], worst[a] - best[b]]
    least, most = np.min(every, axis=0), np.max(every, axis=0)
    forgiven = _forgiven(evidence)
    return clipped(least - forgiven[a], most + forgiven[b], floor=-1)


_TERMS: dict[str, Any] = {
    "name": "measured",
    "assumptions": SHARED,
    "serves": lambda traits: traits.resamples,
    "default_for": lambda traits: True,
    "adapts": True,
    "reads_probes": True,
}
_ADDED = (
    "with the variance between the resampled fits added, as estimated from the agreement of "
    "held-out predictions{probes}, or with an allowance for chance selection among the "
    "predictors if that was larger"
)
METHODS = (
    IntervalMethod(
        summary="The exact interval, widened by the measured spread between fits.",
        compute=interval,
        one_sided=lambda evidence, tail: interval(evidence, tail * ALONE),
        in_a_paper=f"the exact binomial interval (Clopper and Pearson, 1934) {_ADDED}",
        **_TERMS,
    ),
    DifferenceMethod(
        summary="The differences that the measured test accepts.",
        compute=difference,
        one_sided=lambda pairs, tail: difference(pairs, tail * ALONE),
        in_a_paper=f"the score interval for paired proportions (Tango, 1998) {_ADDED}",
        **_TERMS,
    ),
    TestMethod(
        summary="A paired test that allows for the measured spread between fits.",
        compute=test,
        interval="measured",
        in_a_paper=f"the test for paired proportions (McNemar, 1947) {_ADDED}",
        **_TERMS,
    ),
)
