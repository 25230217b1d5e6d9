"""The default under resampling: deflated counts, guarded against the estimate's known biases."""

import numpy as np

from bounds.stats import binomial, paired
from bounds.stats.arrays import Floats
from bounds.stats.evidence import Evidence, Pairs
from bounds.stats.limits import Limits

_FOR_A_RATE = 1.5
_FOR_A_DIFFERENCE = 2.0


def _readings(evidence: Evidence) -> list[Floats]:
    """Each defensible estimate. Error beyond chance comes from the splitting, not the fit."""
    return [evidence.estimate, evidence.held_out, np.minimum(evidence.estimate, evidence.chance)]


def interval(evidence: Evidence, tail: float) -> Limits:
    """The deflated interval, from the lowest reading to the highest."""
    readings, rows = _readings(evidence), evidence.units / _FOR_A_RATE
    low, _ = binomial.exact(np.min(readings, axis=0) * rows, rows, tail)
    _, high = binomial.exact(np.max(readings, axis=0) * rows, rows, tail)
    return low, high


def _extremes(pairs: Pairs) -> Limits:
    gaps = [pairs.gap(reading) for reading in _readings(pairs.evidence)]
    return np.min(gaps, axis=0), np.max(gaps, axis=0)


def test(pairs: Pairs) -> Floats:
    """The deflated test, on the reading nearest to no difference."""
    only_a, only_b = np.divide(pairs.counts(np.clip(0, *_extremes(pairs))), _FOR_A_DIFFERENCE)
    return paired.score_test(only_a, only_b)


def difference(pairs: Pairs, tail: float) -> Limits:
    """The deflated interval, from the lowest reading to the highest; it agrees with `test`."""
    only_a, only_b = np.divide(pairs.counts(np.stack(_extremes(pairs))), _FOR_A_DIFFERENCE)
    low, high = paired.tango(only_a, only_b, pairs.units / _FOR_A_DIFFERENCE, tail)
    return low[0], high[1]
