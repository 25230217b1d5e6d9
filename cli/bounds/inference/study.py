"""What the simulation study measured. `make calibration` writes the file that this reads."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from bounds.estimators.traits import TRAITS
from bounds.inference.losses import Losses
from bounds.inference.methods.method import Method
from bounds.inference.trials import Design
from bounds.metrics.metric import Aspect

# A `limit` is either end of an interval, taken alone; `winner` is the interval of the best of many.
Use = Literal["interval", "limit", "winner", "test", "difference", "difference_limit"]

PATH = Path(__file__).with_name("measured.json")
OTHER_METRICS_PATH = PATH.with_name("measured_metrics.json")  # of AUC, F1 and the like
SUBGROUPS_PATH = PATH.with_name("held_in_levels.json")
FOLD_FITS = " fold_fits"  # after a method's name: it had no probes, and the truth was about those
UNGROUPED = " ungrouped"  # after a key: without the cells with groups, where that is another result
LEVELS = (0.90, 0.95, 0.99)
_SHUFFLED = ("repeated_cv", "cv", "loo", "bootstrap", "cv5x2", "subsampling")


class Performance(msgspec.Struct, frozen=True, array_like=True):
    """How one use of one method fared under one scheme."""

    missed: tuple[float, ...]  # the levels of which some cell is significantly short
    worst: float  # the largest share of failures in a cell, at 95%
    cell: str

    def holds(self, use: Use, level: float) -> bool:
        """A two-sided use must hold every level; a one-sided one, those next to its own."""
        if use not in ("limit", "difference_limit"):
            return not self.missed
        below = max((each for each in LEVELS if each <= level), default=LEVELS[0])
        above = min((each for each in LEVELS if each >= level), default=LEVELS[-1])
        return below not in self.missed and above not in self.missed


class Range(msgspec.Struct, frozen=True):
    """The least that a scheme was measured with, and on what kinds of split."""

    units: int
    splits: int
    training_share: float
    stratified: bool
    grouped: bool


class Measured(msgspec.Struct, frozen=True):
    """The study in brief."""

    ranges: dict[str, Range]  # by scheme
    results: dict[str, Performance]  # by `key`


def scheme(design: Design) -> str:
    """The name under which the study pools splits like these."""
    if design.one_fit:
        return "holdout"
    if design.traits.repeatable and design.one_unit_a_split:
        return "loo"
    return "repeated_cv" if design.traits.repeatable and design.repeated else design.estimator


def best_scheme(estimator: str) -> str:
    """That of an estimator with the settings that suit it best."""
    traits = TRAITS[estimator]
    return "holdout" if traits.one_fit else "repeated_cv" if traits.repeatable else estimator


def key(scheme: str, aspect: str, use: Use, method: str) -> str:
    """Where a result is filed."""
    return f"{scheme} {aspect} {use} {method}"


@cache
def measured(path: Path = PATH) -> Measured:
    """The results that ship with the package."""
    return msgspec.json.decode(path.read_bytes(), type=Measured)


def topic(losses: Losses) -> str:
    """What a metric that is no sum of class rates is filed under: how one fared is its own."""
    metric = losses.metric
    name = metric.our_name()
    if len(losses.trials.outline.classes) > 2:
        return f"multiclass_{name}"
    return (
        name if metric.prevalence is None or metric.aspect == "pairs" else f"{name}_at_prevalence"
    )


def of_case(
    losses: Losses, use: Use, method: Method[Any], of_fold_fits: bool
) -> tuple[Performance | None, Range | None]:
    """How a use fared on cases like this one, and how far those reached."""
    own, grouped = scheme(losses.trials.design), losses.trials.design.grouped
    if not losses.influences:
        record = find(own, losses.aspect, use, method, of_fold_fits, grouped)
        return record, measured().ranges.get(own)
    found, name = measured(OTHER_METRICS_PATH), method.name + FOLD_FITS * of_fold_fits
    return found.results.get(key(own, topic(losses), use, name)), found.ranges.get(own)


def subgroup_keys(losses: Losses, use: Use | Literal["gap"], method: str | None) -> set[str]:
    """Where a use within the levels of a column is filed. A `gap` is between two levels."""
    design, metric = losses.trials.design, losses.metric
    form = "class" if losses.aspect == "class" else metric.our_name()
    rest = f"{'groups' if design.grouped else 'rows'} {form} {use} {method}"
    return {f"{scheme(design)}{'_unprobed' * bool(each)} {rest}" for each in losses.fold_fits}


@cache
def held_in_subgroups() -> frozenset[str]:
    """The keys of what was measured there, and missed its level in no cell."""
    return msgspec.json.decode(SUBGROUPS_PATH.read_bytes(), type=frozenset[str])


def find(
    scheme: str,
    aspect: Aspect,
    use: Use,
    method: Method[Any],
    of_fold_fits: bool = False,
    grouped: bool = False,
) -> Performance | None:
    """How a use fared, if it was measured.

    Some schemes had fewer samples, in which a shortfall can hide. So but for a method that
    adapts to each, a miss under one scheme that refits counts under the others too.
    A miss on groups says nothing of independent rows.
    """

    def under(scheme: str, name: str) -> Performance | None:
        results, place = measured().results, key(scheme, aspect, use, name)
        return results.get(place + UNGROUPED * (not grouped)) or results.get(place)

    own = under(scheme, method.name + FOLD_FITS * of_fold_fits)
    if own is None or scheme == "holdout" or method.adapts:
        return own
    others = (under(other, method.name) for other in _SHUFFLED)
    misses = [result for result in (own, *others) if result and result.missed]
    missed = tuple(sorted({level for result in misses for level in result.missed}))
    shown = own if own.missed == missed else max(misses, key=lambda result: result.worst)
    return msgspec.structs.replace(shown, missed=missed)
