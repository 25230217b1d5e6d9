"""The default for rows in groups: their worth is measured, and unseen groups are allowed for.

It takes the limits for independent rows at as many rows as the spread between groups is worth, and
moves each end by the share of groups that may all have been missed. Where that is wider than
counting each group as one row, it counts so.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.methods import binomial, mcnemar, measured
from bounds.inference.methods.method import DifferenceMethod, IntervalMethod, Method, TestMethod
from bounds.stats import groups
from bounds.stats.arrays import Floats
from bounds.stats.limits import Limits

M = TypeVar("M", bound=Method[Any])

_FOR_ONE_FIT = (*binomial.METHODS, *mcnemar.METHODS)
_FOR_REFITS = measured.METHODS


def worth(evidence: Evidence) -> Floats:
    """The independent rows that each classifier's tested rows are worth."""
    rate, spread = evidence.held_out, groups.student(evidence.by_group, evidence.group_shares)
    return groups.worth(
        rate * (1 - rate),
        spread.variance,
        evidence.group_shares,
        evidence.units,
        evidence.row_units,
    )


def pair_worth(pairs: Pairs) -> Floats:
    """Likewise for each difference."""
    parts, shares = _by_group(pairs)
    spread = groups.student(parts, shares)
    of_a_row = pairs.disagreement - np.square(spread.estimate)
    return groups.worth(
        of_a_row, spread.variance, shares, pairs.units, pairs.evidence.row_units[pairs.a]
    )


def _by_group(pairs: Pairs) -> tuple[Floats, Floats]:
    return pairs.gap(pairs.evidence.by_group), pairs.evidence.group_shares[pairs.a]


def _unseen(evidence: Evidence, tail: float) -> groups.Unseen:
    assert evidence.largest is not None
    largest, weight = evidence.largest.T
    return groups.unseen(evidence.group_shares, largest, weight, evidence.units, tail)


def _for_rows(kind: type[M], evidence: Evidence, alone: bool = False) -> Callable[..., Any]:
    """The formula that would serve if the rows were independent."""
    methods = _FOR_REFITS if evidence.refits else _FOR_ONE_FIT
    method: Method[Any] = next(each for each in methods if isinstance(each, kind))
    formula: Callable[..., Any] = (alone and method.one_sided) or method.compute
    return formula


def _interval(evidence: Evidence, tail: float, alone: bool = False) -> Limits:
    formula, most = _for_rows(IntervalMethod, evidence, alone), worth(evidence)
    as_rows, by_spread = (
        formula(replace(evidence, units=units), tail)
        for units in (np.minimum(evidence.units, most), most)
    )
    return groups.limits(evidence.estimate, as_rows, by_spread, _unseen(evidence, tail), floor=0)


def _difference(pairs: Pairs, tail: float, alone: bool = False) -> Limits:
    formula, most = _for_rows(DifferenceMethod, pairs.evidence, alone), pair_worth(pairs)
    as_rows, by_spread = (
        formula(replace(pairs, worth=units), tail)
        for units in (np.minimum(pairs.units, most), most)
    )
    room = groups.Unseen(*(each[pairs.a] for each in _unseen(pairs.evidence, tail)))
    return groups.limits(pairs.difference, as_rows, by_spread, room, floor=-1)


def _test(pairs: Pairs) -> Floats:
    by_rows = _for_rows(TestMethod, pairs.evidence)(replace(pairs, worth=pair_worth(pairs)))
    return np.asarray(np.maximum(by_rows, groups.typical_group_p(*_by_group(pairs))))


_TERMS: dict[str, Any] = {
    "name": "between_groups",
    "assumptions": "Independent groups, none far larger than the largest that was seen.",
    # Periods may differ by more than their groups show.
    "serves": lambda traits: traits.held_out and not traits.ordered,
    "needs_groups": True,
    "default_for": lambda traits: True,
    "adapts": True,
    "reads_probes": True,
}
_SUMMARY = "For groups: by the spread between them, with room for unseen ones."
_CLUSTERED = (
    "at an effective sample size from the cluster-robust variance between groups, widened for "
    "kinds of group that the sample may have missed"
)
METHODS = (
    IntervalMethod(
        summary=_SUMMARY,
        compute=_interval,
        one_sided=partial(_interval, alone=True),
        in_a_paper=f"the exact binomial interval (Clopper and Pearson, 1934) {_CLUSTERED}",
        **_TERMS,
    ),
    DifferenceMethod(
        summary=_SUMMARY,
        compute=_difference,
        one_sided=partial(_difference, alone=True),
        in_a_paper=f"an interval for paired proportions {_CLUSTERED}",
        **_TERMS,
    ),
    TestMethod(
        summary="A test over the groups, about the typical one.",
        compute=_test,
        interval="between_groups",
        of_typical_group=True,
        in_a_paper="a paired t-test over the groups, whose p-value was kept no lower than that of "
        "the test for paired proportions (McNemar, 1947) at the effective sample size",
        **_TERMS,
    ),
)
