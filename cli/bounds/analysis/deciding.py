"""What a decision rests on: one estimator, and limits that share one allowance for failure."""

from collections.abc import Iterable
from dataclasses import replace

from bounds.analysis import methods
from bounds.analysis.losses import Losses
from bounds.analysis.measured import Claim
from bounds.analysis.statements import Intervals, differences, intervals
from bounds.analysis.trust import trust
from bounds.stats.evidence import Pairs
from bounds.store.experiment import Evaluation

# Nearest first to the classifier that will be deployed, and then by the rows that are tested.
_ORDER = ("test", "cv", "loo", "holdout", "subsampling", "cv5x2", "bootstrap", "forward")
_IN_TIME = ("test", "forward")


def deciding(evaluations: Iterable[Evaluation]) -> Evaluation | None:
    """The held-out evaluation to go by. The config fixes it, so it is never the luckiest."""

    def rank(evaluation: Evaluation) -> tuple[bool, int]:
        kind = evaluation.estimator.kind
        ignores_time = evaluation.labels.time is not None and kind not in _IN_TIME
        return ignores_time, _ORDER.index(kind) if kind in _ORDER else len(_ORDER)

    held_out = [each for each in evaluations if each.estimator.kind != "resubstitution"]
    return min(held_out, key=rank, default=None)


def joint_intervals(
    losses: Losses, delta: float, ways: int, sides: int, method: str | None = None
) -> Intervals:
    """One of `ways` statements that together fail with probability `delta`."""
    found = intervals(losses, delta / ways, method, sides)
    if found.method is None:
        return found
    claim: Claim = "interval" if sides == 2 else "limit"
    trusted = trust(losses, methods.INTERVALS[found.method], claim, delta)
    return replace(found, basis=trusted.basis, note=trusted.note)


def joint_differences(losses: Losses, pairs: Pairs, delta: float, ways: int) -> Intervals:
    """Likewise, one-sided limits for differences."""
    found = differences(losses, pairs, delta / ways, sides=1)
    if found.method is None:
        return found
    trusted = trust(losses, methods.DIFFERENCES[found.method], "difference_limit", delta)
    return replace(found, basis=trusted.basis, note=trusted.note)
