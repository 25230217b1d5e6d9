"""Student's t over the splits: as it is, and as Nadeau and Bengio (2003) corrected it."""

from typing import Any

from bounds.inference.evidence import Pairs
from bounds.inference.methods.method import (
    DifferenceMethod,
    IntervalMethod,
    TestMethod,
)
from bounds.stats import resampled
from bounds.stats.resampled import Student

_INDEPENDENT = "Folds are independent, although they share training rows."
_CORRELATED = "Splits are correlated by just the share of rows that each tests."
_PLAIN = "a t interval over the splits"
_WIDENED = "the corrected resampled t interval (Nadeau and Bengio, 2003)"
_TERMS: dict[str, Any] = {
    "serves": lambda traits: traits.resamples and not traits.with_replacement,
    "needs_splits": True,
}


def _plain(pairs: Pairs) -> Student:
    return resampled.fold_t(pairs.difference, pairs.gap(pairs.evidence.by_split))


def _corrected(pairs: Pairs) -> Student:
    by_split, test_ratio = pairs.evidence.by_split, pairs.evidence.test_ratio
    return resampled.fold_t(pairs.difference, pairs.gap(by_split), test_ratio[pairs.a])


METHODS = (
    IntervalMethod(
        "kfold_t",
        "Student's t over the folds.",
        _INDEPENDENT,
        lambda e, tail: resampled.fold_t(e.estimate, e.by_split).limits(tail, 0),
        in_a_paper=_PLAIN,
        **_TERMS,
    ),
    DifferenceMethod(
        "kfold_t",
        "Student's t over the folds.",
        _INDEPENDENT,
        lambda pairs, tail: _plain(pairs).difference_limits(tail),
        in_a_paper=_PLAIN,
        **_TERMS,
    ),
    TestMethod(
        "kfold_t",
        "The paired t-test over the folds.",
        _INDEPENDENT,
        lambda pairs: _plain(pairs).p(),
        interval="kfold_t",
        in_a_paper="the paired t-test over the splits",
        **_TERMS,
    ),
    IntervalMethod(
        "corrected_t",
        "Nadeau and Bengio's corrected t.",
        _CORRELATED,
        lambda e, tail: resampled.fold_t(e.estimate, e.by_split, e.test_ratio).limits(tail, 0),
        in_a_paper=_WIDENED,
        **_TERMS,
    ),
    DifferenceMethod(
        "corrected_t",
        "Nadeau and Bengio's corrected t.",
        _CORRELATED,
        lambda pairs, tail: _corrected(pairs).difference_limits(tail),
        in_a_paper=_WIDENED,
        **_TERMS,
    ),
    TestMethod(
        "corrected_t",
        "Nadeau and Bengio's corrected t-test.",
        _CORRELATED,
        lambda pairs: _corrected(pairs).p(),
        interval="corrected_t",
        in_a_paper="the corrected resampled t-test (Nadeau and Bengio, 2003)",
        **_TERMS,
    ),
)
