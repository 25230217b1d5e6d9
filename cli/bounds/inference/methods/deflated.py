"""Binomial methods on fewer rows than were tested, since folds share their training rows."""

import numpy as np

from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.methods.method import (
    SHARED,
    DifferenceMethod,
    IntervalMethod,
    TestMethod,
)
from bounds.stats import binomial, paired
from bounds.stats.arrays import Floats
from bounds.stats.limits import Limits

_FOR_A_RATE = 1.5
_FOR_A_DIFFERENCE = 2.0


def interval(evidence: Evidence, tail: float) -> Limits:
    """The exact binomial interval, with errors and rows divided by 1.5."""
    errors = evidence.count(evidence.estimate)
    return binomial.exact(errors / _FOR_A_RATE, evidence.units / _FOR_A_RATE, tail)


def test(pairs: Pairs) -> Floats:
    """McNemar's normal test with its variance doubled."""
    only_a, only_b = np.divide(pairs.counts(pairs.difference), _FOR_A_DIFFERENCE)
    return paired.score_test(only_a, only_b)


def difference(pairs: Pairs, tail: float) -> Limits:
    """Tango's interval with all counts halved, which agrees with `test`."""
    only_a, only_b = np.divide(pairs.counts(pairs.difference), _FOR_A_DIFFERENCE)
    return paired.tango(only_a, only_b, pairs.units / _FOR_A_DIFFERENCE, tail)


METHODS = (
    IntervalMethod(
        "deflated",
        "The exact binomial interval on two thirds of the rows.",
        SHARED,
        interval,
        in_a_paper="the exact binomial interval (Clopper and Pearson, 1934) on counts divided by a "
        "design effect of 1.5",
    ),
    DifferenceMethod(
        "deflated",
        "Tango's score interval with all counts halved.",
        SHARED,
        difference,
        in_a_paper="the score interval for paired proportions (Tango, 1998) on halved counts",
    ),
    TestMethod(
        "deflated",
        "McNemar's normal test with its variance doubled.",
        SHARED,
        test,
        interval="deflated",
        in_a_paper="the test for paired proportions (McNemar, 1947) with its variance doubled",
    ),
)
