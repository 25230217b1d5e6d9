"""Methods that measure the variance, by cross-validating inside disjoint halves of the rows."""

from typing import Any

import numpy as np

from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.methods.method import (
    DifferenceMethod,
    IntervalMethod,
    TestMethod,
)
from bounds.stats import binomial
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


_HALVED = "Independent rows or groups; the variance halves when the rows double."
_ON_HALVES = "at the variance seen between disjoint halves of the data"
_TERMS: dict[str, Any] = {
    "serves": lambda traits: traits.can_halve and traits.has_folds,
    "needs_splits": True,
    "needs_halves": True,
}
METHODS = (
    IntervalMethod(
        "halving",
        "The exact binomial interval at the variance measured on halves.",
        _HALVED,
        interval,
        in_a_paper=f"the exact binomial interval (Clopper and Pearson, 1934) {_ON_HALVES}",
        **_TERMS,
    ),
    DifferenceMethod(
        "halving",
        "The differences that the halving test accepts.",
        _HALVED,
        lambda pairs, tail: student(pairs).difference_limits(tail),
        in_a_paper=f"a t interval {_ON_HALVES}",
        **_TERMS,
    ),
    TestMethod(
        "halving",
        "A t-test at the variance measured on halves.",
        _HALVED,
        lambda pairs: student(pairs).p(),
        interval="halving",
        in_a_paper=f"a t-test {_ON_HALVES}",
        **_TERMS,
    ),
)
