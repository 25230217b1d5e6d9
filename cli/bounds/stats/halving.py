"""Methods that measure the variance, by cross-validating inside disjoint halves of the rows."""

import numpy as np

from bounds.stats import binomial
from bounds.stats.evidence import Evidence, Pairs
from bounds.stats.limits import Limits, ratio
from bounds.stats.resampled import Student, half_variance


def interval(evidence: Evidence, tail: float) -> Limits:
    """The exact binomial interval on as many rows as would give the measured variance."""
    rate = evidence.estimate
    worth = ratio(rate * (1 - rate), half_variance(evidence.halves) / 2)
    rows = np.where(worth > 0, np.minimum(worth, evidence.units), evidence.units)
    return binomial.exact(rate * rows, rows, tail)


def student(pairs: Pairs) -> Student:
    """The difference over its measured variance, or over McNemar's if that is larger."""
    halves = pairs.gap(pairs.evidence.halves)
    variance = np.maximum(half_variance(halves) / 2, pairs.disagreement / pairs.units)
    return Student(pairs.difference, variance, float(halves.shape[1]))
