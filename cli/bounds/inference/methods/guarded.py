"""Deflated counts, guarded against the estimate's known faults. It is blind to unsteady fits."""

from typing import Any, NamedTuple

import numpy as np

from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.methods.method import (
    SHARED,
    DifferenceMethod,
    IntervalMethod,
    TestMethod,
)
from bounds.stats import binomial, paired
from bounds.stats.arrays import Floats, Mask
from bounds.stats.limits import Limits


class _Divisors(NamedTuple):
    """What counts are divided by. The lower limit needs more: fits on fewer rows err more."""

    upper: float
    lower: float
    difference: float
    cautious: float  # for one side of a difference alone, and for differences by class


_REPEATED = _Divisors(upper=1.5, lower=1.6, difference=1.6, cautious=2.0)
_SINGLE = _Divisors(upper=1.6, lower=2.0, difference=2.0, cautious=2.3)
# The rate of one class, or a weighted one, also moves with the fit's leaning to a class.
_BY_CLASS = 1.1
# Added to the dispersion between periods, which a handful of them often understates.
_FEW_PERIODS = 0.5
# So few mistakes, or successes, may all be the work of the rows that were held out.
_STRAY = 2
# In one class there can be more: the fit on all rows may never give that class up.
_STRAY_IN_A_CLASS = 5
# A class below this count, and a quarter of the sample, is learnt worse for each row held out.
_SMALL_CLASS = 10


def interval(evidence: Evidence, tail: float) -> Limits:
    """The exact binomial interval on deflated counts, from the lowest reading to the highest."""
    units, readings = evidence.units, [*evidence.readings, *evidence.guesses.T]
    fewest = evidence.count(np.min(readings, axis=0)) - _has_small_class(evidence)
    most = evidence.count(np.max(readings, axis=0))
    fewest = np.where(fewest > _stray(evidence), fewest, 0)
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
    return _difference(pairs, tail, _pair_divisor(pairs))


def one_sided_difference(pairs: Pairs, tail: float) -> Limits:
    """Limits to be used alone, where a bias is not made up for at the other end."""
    return _difference(pairs, tail, _pair_divisor(pairs, alone=True))


def _difference(pairs: Pairs, tail: float, divisor: Floats) -> Limits:
    least, most = _extremes(pairs)

    def limit(gap: Floats, end: float) -> Floats:
        only_a, only_b = np.divide(pairs.counts(gap), divisor)
        return paired.tango_limit(only_a, only_b, pairs.units / divisor, tail, end)

    low, high = limit(least, -1), limit(most, 1)
    # Where one of them alone is wrong on all but a few stray rows, it may be so on all.
    stray = _stray(pairs.evidence)
    all_a, all_b = (pairs.units - pairs.counts(gap)[0] <= stray for gap in (most, -least))
    return np.where(all_b & (least < 0), -1.0, low), np.where(all_a & (most > 0), 1.0, high)


def _stray(evidence: Evidence) -> int:
    return _STRAY if evidence.plain else _STRAY_IN_A_CLASS


def _has_small_class(evidence: Evidence) -> Mask:
    # Where classes are weighed, the small one may be all that counts, whatever its share.
    share = evidence.units / 4 if evidence.plain else np.inf
    return np.asarray(evidence.rarest < np.minimum(_SMALL_CLASS, share))


def _extremes(pairs: Pairs) -> Limits:
    """The least and the greatest reading of each difference."""
    evidence = pairs.evidence
    best, worst = evidence.guesses.T
    gaps = [pairs.gap(reading) for reading in evidence.readings]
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


def _pair_divisor(pairs: Pairs, alone: bool = False) -> Floats:
    divisors, inflation = _divisors(pairs.evidence), _inflation(pairs.evidence)
    divisor = divisors.difference if pairs.evidence.plain and not alone else divisors.cautious
    return divisor * np.maximum(inflation[pairs.a], inflation[pairs.b])


_TERMS: dict[str, Any] = {"adapts": True}
METHODS = (
    IntervalMethod(
        "guarded",
        "Deflated counts, widened for the estimate's known biases.",
        SHARED,
        interval,
        one_sided=one_sided,
        in_a_paper="the exact binomial interval (Clopper and Pearson, 1934) on counts divided by a "
        "design effect of at least 1.5, since the fits share training data, and widened for known "
        "biases of resampling",
        **_TERMS,
    ),
    DifferenceMethod(
        "guarded",
        "The differences that the guarded test accepts.",
        SHARED,
        difference,
        one_sided=one_sided_difference,
        in_a_paper="the score interval for paired proportions (Tango, 1998) on counts divided by a "
        "design effect of at least 1.6",
        **_TERMS,
    ),
    TestMethod(
        "guarded",
        "Deflated counts, allowing for the estimates' known biases.",
        SHARED,
        test,
        interval="guarded",
        in_a_paper="the test for paired proportions (McNemar, 1947) on counts divided by a design "
        "effect of at least 1.6",
        **_TERMS,
    ),
)
