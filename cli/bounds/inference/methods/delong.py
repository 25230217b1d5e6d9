"""DeLong, DeLong and Clarke-Pearson (1988): the AUC, taken as normal, and two AUCs compared."""

from typing import Any

import numpy as np

from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.methods.method import (
    INDEPENDENT,
    DifferenceMethod,
    IntervalMethod,
    TestMethod,
)
from bounds.stats.arrays import Floats
from bounds.stats.limits import Limits, around, normal_p, normal_quantile


def _interval(evidence: Evidence, tail: float) -> Limits:
    assert evidence.moments is not None
    return around(evidence.estimate, normal_quantile(tail) * np.sqrt(evidence.moments.delong))


def _difference(pairs: Pairs, tail: float) -> Limits:
    return around(pairs.difference, normal_quantile(tail) * _deviation(pairs), floor=-1)


def _test(pairs: Pairs) -> Floats:
    deviation = _deviation(pairs)
    return normal_p(pairs.difference / np.where(deviation > 0, deviation, np.nan))


def _deviation(pairs: Pairs) -> Floats:
    assert pairs.moments is not None
    return np.sqrt(pairs.moments.delong)


_TERMS: dict[str, Any] = {
    "name": "delong",
    "assumptions": INDEPENDENT,
    "basis": "textbook",
    "aspects": ("pairs",),
    "ignores_groups": True,
    "in_a_paper": "the nonparametric method for correlated ROC curves (DeLong et al., 1988)",
}
METHODS = (
    IntervalMethod(summary="DeLong's normal interval for an AUC.", compute=_interval, **_TERMS),
    DifferenceMethod(summary="DeLong's, for two AUCs.", compute=_difference, **_TERMS),
    TestMethod(summary="DeLong's test of two AUCs.", compute=_test, interval="delong", **_TERMS),
)
