"""Nadeau and Bengio (2003): the variance on half the rows stands for that on all."""

from typing import Any

from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.methods.method import (
    DifferenceMethod,
    IntervalMethod,
    TestMethod,
)
from bounds.stats import resampled
from bounds.stats.limits import Limits
from bounds.stats.resampled import Student

_TERMS: dict[str, Any] = {
    "name": "conservative_z",
    "summary": "Nadeau and Bengio's conservative Z.",
    "in_a_paper": "the conservative Z method (Nadeau and Bengio, 2003)",
    "assumptions": "The estimate is normal, and varies no less on half the rows.",
    "serves": lambda traits: traits.can_halve,
    "needs_splits": True,
    "needs_halves": True,
}


def _interval(evidence: Evidence, tail: float) -> Limits:
    return resampled.conservative_z(evidence.estimate, evidence.halves).limits(tail, 0)


def _student(pairs: Pairs) -> Student:
    return resampled.conservative_z(pairs.difference, pairs.gap(pairs.evidence.halves))


METHODS = (
    IntervalMethod(compute=_interval, **_TERMS),
    DifferenceMethod(compute=lambda pairs, tail: _student(pairs).difference_limits(tail), **_TERMS),
    TestMethod(compute=lambda pairs: _student(pairs).p(), interval="conservative_z", **_TERMS),
)
