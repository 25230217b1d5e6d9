"""What a method is. It says what it serves, so it cannot be offered where it is invalid."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar, get_args

from bounds.estimators.traits import TRAITS, Traits
from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.losses import Losses
from bounds.inference.trials import Design
from bounds.metrics.metric import Aspect, RateAspect, StatisticAspect
from bounds.stats.arrays import Floats
from bounds.stats.basis import Basis
from bounds.stats.limits import Limits

F = TypeVar("F")

INDEPENDENT = "One fitted classifier, tested on independent rows that it has not seen."
SHARED = "Independent rows or groups; shared training rows inflate the variance boundedly."
STATISTICS: tuple[Aspect, ...] = get_args(StatisticAspect)


@dataclass(frozen=True)
class Method(Generic[F]):
    """An interval or a test."""

    name: str
    summary: str
    assumptions: str
    compute: F
    basis: Basis = "calibrated"  # the strongest it can have; `inference.basis` decides each case
    serves: Callable[[Traits], bool] = lambda traits: traits.held_out
    aspects: tuple[Aspect, ...] = get_args(RateAspect)  # of the metrics that it serves
    default_for: Callable[[Traits], bool] = lambda traits: False
    needs_splits: bool = False  # more than one
    needs_halves: bool = False
    needs_groups: bool = False
    ignores_groups: bool = False  # so it is not offered where there are some
    needs_all_rows: bool = False  # it cannot judge one level of a subgroup column
    one_sided: F | None = None  # where a limit used alone is not just an end of `compute`
    of_typical_group: bool = False  # it does not rule out that rare groups tip the mean
    adapts: bool = False  # to each estimator, so its record under one says nothing of another
    reads_probes: bool = False  # without them it speaks of the fits on the splits, on average
    # Ends "We used ...", in the words of the field. `render.references` has its sources.
    # `{unit}` stands for an observation or a group, and `{probes}` for what probe rows added.
    in_a_paper: str = ""

    @property
    def estimators(self) -> tuple[str, ...]:
        return tuple(name for name, traits in TRAITS.items() if self.serves(traits))

    def suits(self, design: Design) -> bool:
        """Whether these splits give it what it needs."""
        enough_splits = design.splits > 1 or not self.needs_splits
        enough_halves = design.halvings > 0 or not self.needs_halves
        grouped = not (self.ignores_groups if design.grouped else self.needs_groups)
        return self.serves(design.traits) and enough_splits and enough_halves and grouped

    def applies(self, losses: Losses) -> bool:
        design = losses.trials.design
        in_part = self.needs_all_rows and design.of_level
        return self.suits(design) and losses.aspect in self.aspects and not in_part


@dataclass(frozen=True)
class IntervalMethod(Method[Callable[[Evidence, float], Limits]]):
    """Limits for each classifier's rate, each of which fails with the given probability."""


@dataclass(frozen=True)
class DifferenceMethod(Method[Callable[[Pairs, float], Limits]]):
    """Likewise for the difference within each pair."""


@dataclass(frozen=True)
class TestMethod(Method[Callable[[Pairs], Floats]]):
    """A two-sided p-value for each pair."""

    interval: str | None = None  # the interval for the difference that goes with it
