"""What `check` finds: a judgement of each claim, and the verdict of all together."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from bounds.estimators.traits import About
from bounds.inference.reasons import Notes
from bounds.metrics.table import MetricName
from bounds.stats.basis import Basis

CheckVerdict = Literal["run_failed", "disproven", "undecided", "proven"]
_PRECEDENCE: tuple[CheckVerdict, ...] = ("run_failed", "disproven", "undecided", "proven")


class Judgement(Struct, frozen=True, kw_only=True):
    """One requirement of one classifier. For a comparison, numbers are its less the rival's."""

    experiment: str
    dataset: str
    classifier: str
    estimator: str
    check: str
    metric: MetricName
    limit: float
    positive: str | None = None  # the class that the check names
    column: str | None = None
    level: str | None = None
    against: str | None = None
    paired: bool | None = None
    verdict: CheckVerdict
    value: float | None = None
    # Each is one-sided and allows for the looks; the one that can disprove, for all claims too.
    low: float | None = None
    high: float | None = None
    p: float | None = None  # one-sided; in place of the limits where an exact test decides
    looks: int
    method: str | None = None
    basis: Basis | None = None
    about: About | None = None
    rows_needed: int | None = None  # in a fresh test set, if `assumed` is the truth
    groups_needed: int | None = None  # that hold those rows
    assumed: float | None = None
    note: Notes = ()


@dataclass(frozen=True)
class Gate:
    """The outcome of all checks."""

    confidence: float
    judgements: list[Judgement]

    @property
    def verdict(self) -> CheckVerdict:
        return min((each.verdict for each in self.judgements), key=_PRECEDENCE.index)
