"""The default under resampling: deflated counts, guarded against the estimate's known faults.

The constants were set on two thirds of the cells of the study in docs/calibration.md.
"""

from typing import NamedTuple

import numpy as np

from bounds.stats import binomial, paired
from bounds.stats.arrays import Floats, Mask
from bounds.stats.evidence import Evidence, Pairs
from bounds.stats.limits import Limits


class _Divisors(NamedTuple):
    """What counts are divided by. The lower limit needs more: fits on fewer rows err more."""

    upper: float
    lower: float
    difference: float


_REPEATED = _Divisors(upper=1.5, lower=1.6, difference=2.0)
_SINGLE = _Divisors(upper=1.6, lower=2.0, difference=2.3)
# The rate of one class, or a weighted one, also moves with the fit's leaning to a class.
_BY_CLASS = 1.1
# Added to the dispersion between periods, which a handful of them often understates.
_FEW_PERIODS = 0.5
# So few mistakes, or successes, may all be the work of the rows that were held out.
_STRAY = 2
# A class below this count, and a quarter of the sample, is learnt worse for each row held out.
_SMALL_CLASS = 10


def interval(evidence: Evidence, tail: float) -> Limits:
    """The exact binomial interval on deflated counts, from the lowest reading to the highest."""
    units, readings = evidence.units, [*_readings(evidence), *evidence.guesses.T]
    fewest = evidence.count(np.min(readings, axis=0)) - _has_small_class(evidence)
    most = evidence.count(np.max(readings, axis=0))
    fewest = np.where(fewest > _STRAY, fewest, 0)
    most = np.where(units - most > _STRAY, most, units)
    divisors, inflation = _divisors(evidence), _inflation(evidence)
    lower, upper = divisors.lower * inflation, divisors.upper * inflation
    return (
        binomial.exact_lower(fewest / lower, units / lower, tail),
        binomial.exact_upper(most / upper, units / upper, tail),
    )


def one_sided(evidence: Evidence, tail: float) -> Limits:
    """Limits to be used alone. The lower one fails too often for that, so it gets half the tail."""
    return interval(evidence, tail / 2)[0], interval(evidence, tail)[1]


def test(pairs: Pairs) -> Floats:
    """McNemar's normal test on deflated counts, at the reading nearest to no difference."""
    only_a, only_b = np.divide(pairs.counts(np.clip(0, *_extremes(pairs))), _pair_divisor(pairs))
    return paired.score_test(only_a, only_b)


def difference(pairs: Pairs, tail: float) -> Limits:
    """Tango's interval on the same counts, over all readings. It agrees with `test`."""
    (least, most), divisor = _extremes(pairs), _pair_divisor(pairs)

    def limit(gap: Floats, end: float) -> Floats:
        only_a, only_b = np.divide(pairs.counts(gap), divisor)
        return paired.tango_limit(only_a, only_b, pairs.units / divisor, tail, end)

    low, high = limit(least, -1), limit(most, 1)
    # Where one of them alone is wrong on all but a few stray rows, it may be so on all.
    all_a, all_b = (pairs.units - pairs.counts(gap)[0] <= _STRAY for gap in (most, -least))
    return np.where(all_b & (least < 0), -1.0, low), np.where(all_a & (most > 0), 1.0, high)


def _readings(evidence: Evidence) -> list[Floats]:
    """Each defensible estimate. Error beyond chance comes from the splitting, not the fit."""
    return [evidence.estimate, evidence.held_out, np.minimum(evidence.estimate, evidence.chance)]


def _has_small_class(evidence: Evidence) -> Mask:
    # Where classes are weighed, the small one may be all that counts, whatever its share.
    share = evidence.units / 4 if evidence.plain else np.inf
    return np.asarray(evidence.rarest < np.minimum(_SMALL_CLASS, share))


def _extremes(pairs: Pairs) -> Limits:
    """The least and the greatest reading of each difference."""
    evidence = pairs.evidence
    best, worst = evidence.guesses.T
    gaps = [pairs.gap(reading) for reading in _readings(evidence)]
    gaps += [best[pairs.a] - worst[pairs.b], worst[pairs.a] - best[pairs.b]]
    slack = 0 if evidence.plain else _has_small_class(evidence)[pairs.a] / pairs.units
    return np.maximum(np.min(gaps, axis=0) - slack, -1), np.minimum(np.max(gaps, axis=0) + slack, 1)


def _divisors(evidence: Evidence) -> _Divisors:
    return _REPEATED if evidence.repeated else _SINGLE


def _inflation(evidence: Evidence) -> Floats:
    """For each classifier, how much more its rate varies than plain error on independent rows."""
    # Rows that resemble their neighbours show as periods that differ by more than luck.
    in_time = np.where(evidence.in_time, np.maximum(evidence.dispersion, 1) + _FEW_PERIODS, 1.0)
    return in_time * (1 if evidence.plain else _BY_CLASS)


def _pair_divisor(pairs: Pairs) -> Floats:
    inflation = _inflation(pairs.evidence)
    return _divisors(pairs.evidence).difference * np.maximum(inflation[pairs.a], inflation[pairs.b])
