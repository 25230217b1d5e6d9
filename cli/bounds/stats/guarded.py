"""The default under resampling: deflated counts, guarded against the estimate's known faults.

The constants were set on two thirds of the cells of the study in docs/calibration.md.
"""

import numpy as np

from bounds.stats import binomial, paired
from bounds.stats.arrays import Floats
from bounds.stats.evidence import Evidence, Pairs
from bounds.stats.limits import Limits

# What the counts are divided by. The lower limit needs more, since fits on fewer rows err more.
_UPPER, _LOWER, _DIFFERENCE = 1.5, 1.65, 2.0
# And by this much more for a single shuffle, and for the rate of a class or a weighted one.
_SINGLE, _BY_CLASS = 1.1, 1.1
# So few mistakes, or successes, may all be the work of the rows that were held out.
_STRAY = 2
# A class below this count, and a quarter of the sample, is learnt worse for each row held out.
_SMALL_CLASS = 10


def interval(evidence: Evidence, tail: float) -> Limits:
    """The exact binomial interval on deflated counts, from the lowest reading to the highest."""
    units, readings = evidence.units, [*_readings(evidence), *evidence.guesses.T]
    fewest = evidence.count(np.min(readings, axis=0))
    most = evidence.count(np.max(readings, axis=0))
    fewest = fewest - (evidence.rarest < np.minimum(_SMALL_CLASS, units / 4))
    fewest = np.where(fewest > _STRAY, fewest, 0)
    most = np.where(units - most > _STRAY, most, units)
    extra = _inflation(evidence)
    low, _ = binomial.exact(fewest / (_LOWER * extra), units / (_LOWER * extra), tail)
    _, high = binomial.exact(most / (_UPPER * extra), units / (_UPPER * extra), tail)
    return low, high


def test(pairs: Pairs) -> Floats:
    """McNemar's normal test on deflated counts, at the reading nearest to no difference."""
    only_a, only_b = np.divide(pairs.counts(np.clip(0, *_extremes(pairs))), _divisor(pairs))
    return paired.score_test(only_a, only_b)


def difference(pairs: Pairs, tail: float) -> Limits:
    """Tango's interval on the same counts, over all readings. It agrees with `test`."""
    divisor = _divisor(pairs)
    only_a, only_b = np.divide(pairs.counts(np.stack(_extremes(pairs))), divisor)
    low, high = paired.tango(only_a, only_b, pairs.units / divisor, tail)
    return low[0], high[1]


def _readings(evidence: Evidence) -> list[Floats]:
    """Each defensible estimate. Error beyond chance comes from the splitting, not the fit."""
    return [evidence.estimate, evidence.held_out, np.minimum(evidence.estimate, evidence.chance)]


def _extremes(pairs: Pairs) -> Limits:
    best, worst = pairs.evidence.guesses.T
    gaps = [pairs.gap(reading) for reading in _readings(pairs.evidence)]
    gaps += [best[pairs.a] - worst[pairs.b], worst[pairs.a] - best[pairs.b]]
    return np.min(gaps, axis=0), np.max(gaps, axis=0)


def _inflation(evidence: Evidence) -> Floats:
    """For each classifier, how much more its rate varies than plain error over many shuffles."""
    fixed = (1 if evidence.repeated else _SINGLE) * (1 if evidence.plain else _BY_CLASS)
    # Rows that resemble their neighbours show as periods that differ by more than luck.
    return fixed * np.maximum(evidence.dispersion * evidence.in_time, 1)


def _divisor(pairs: Pairs) -> Floats:
    inflation = _inflation(pairs.evidence)
    return _DIFFERENCE * np.maximum(inflation[pairs.a], inflation[pairs.b])
