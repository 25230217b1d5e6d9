"""Guaranteed intervals for metrics that, on a random test set, are a share or a mean of rows."""

from typing import Any

import numpy as np

from bounds.inference.evidence import Evidence
from bounds.inference.methods.method import INDEPENDENT, IntervalMethod
from bounds.stats import binomial, moments
from bounds.stats.limits import Limits


def _conditional(evidence: Evidence, tail: float) -> Limits:
    """Given how many rows count at all, the wrong ones among them are binomial."""
    assert evidence.moments is not None
    loss, rows, right = evidence.estimate, evidence.moments.counted, evidence.moments.right_counts
    wrong = np.round(rows * right * loss / (1 - loss + right * loss), 6)
    low, high = (end / (end + right * (1 - end)) for end in binomial.exact(wrong, rows, tail))
    return low, high


def _betting(evidence: Evidence, tail: float) -> Limits:
    assert evidence.moments is not None
    own = evidence.moments
    return moments.betting(evidence.estimate, own.variance, own.counted, tail)


_TERMS: dict[str, Any] = {
    "assumptions": INDEPENDENT,
    "basis": "guaranteed",
    "serves": lambda traits: traits.one_fit,
}
METHODS = (
    IntervalMethod(
        "exact_conditional",
        "For F1 and predictive values: exact, on the rows that count.",
        compute=_conditional,
        aspects=("share",),
        default_for=lambda traits: True,
        in_a_paper="the exact binomial interval (Clopper and Pearson, 1934), conditional on the "
        "number of observations that enter the metric",
        **_TERMS,
    ),
    IntervalMethod(
        "betting",
        "For the Brier score: a bound for any mean between 0 and 1.",
        compute=_betting,
        aspects=("mean",),
        in_a_paper="a betting interval for a bounded mean (Waudby-Smith and Ramdas, 2024)",
        **_TERMS,
    ),
)
