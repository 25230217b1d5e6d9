"""Apply the product's methods to the simulated samples, and count how often they are wrong."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np

from benchmarks.calibration.learners import BASELINE, SUBJECT, TWIN, WEAK
from benchmarks.calibration.observing import OPPONENTS, Observations, Observed, taken
from bounds.inference.evidence import Evidence
from bounds.inference.methods.method import Method
from bounds.inference.methods.table import DIFFERENCES, INTERVALS, TESTS, choose
from bounds.inference.study import FOLD_FITS, LEVELS, Range, Use, scheme
from bounds.metrics.metric import Aspect
from bounds.stats import binomial
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.limits import Limits

_TRIED = np.array([SUBJECT, WEAK, BASELINE])
_ROUNDING = 1e-12


class Tally(msgspec.Struct, frozen=True, array_like=True):
    """The failures of one use of one method, for the classifier, pair or side that fares worst."""

    by_level: tuple[int, ...]  # among the samples that were kept, and whose assumption is true
    of_learners: int  # at 95%, with the majority baseline left out
    in_all: int  # at 95%, with the withdrawn samples counted too
    misled: int  # at 95%, among those that were kept although their assumption is false
    merit: float | None  # at 95%: an interval's width over the exact binomial's; a test's power


class Sheet(msgspec.Struct, frozen=True):
    """All that was found for one rate in one cell under one estimator."""

    estimator: str
    rate: str
    scheme: str
    aspect: Aspect
    design: Range
    kept: int
    withdrawn: int
    outsized: int  # withdrawn for the sizes of their groups, and counted apart
    misled: int  # kept, but the population has groups far larger than any that they show
    # Of the subject. The last two are over the width of the exact binomial interval.
    true_rate: float
    needed: float  # the central 95% range of the truth less the estimate
    apart: float  # likewise, of the truth less that of the fold fits
    to_rows: float  # that yardstick over the exact width on the tested rows, as if independent
    twins: int  # the kept samples in which the default test tells the twins apart, rightly or not
    defaults: dict[Use, str]
    tallies: dict[str, Tally]  # by use and method

    @property
    def samples(self) -> int:
        return self.kept + self.withdrawn + self.outsized + self.misled


class _Outcome(NamedTuple):
    name: str
    failed: Mask  # samples by the cases tried
    learners: Mask  # the cases that leave the baseline out
    merit: float | None = None


def score(observed: Observed) -> list[Sheet]:
    """Every use of every method that applies, at every level."""
    return [_sheet(estimator, rate, seen) for (estimator, rate), seen in observed.items()]


def _sheet(estimator: str, rate: str, seen: Observations) -> Sheet:
    design, by_name = seen.example.trials.design, defaultdict(list)
    estimate = seen.pairs.evidence.estimate.reshape(seen.truth.shape)[:, SUBJECT]
    # The yardstick has all the sample's rows or groups, however many the estimator tests.
    low, high = binomial.exact(estimate * design.units, float(design.units), 0.025)
    exact, truth = (high - low).mean(), seen.truth[:, SUBJECT]
    rows = seen.pairs.evidence.row_units.reshape(seen.truth.shape)[:, SUBJECT].round()
    on_rows = binomial.exact(estimate * rows, rows, 0.025)
    for outcome in (*_of_rates(seen, exact), *_of_differences(seen), *_of_tests(seen)):
        by_name[outcome.name].append(outcome)
    needed, apart = (
        round(float(np.ptp(np.quantile(truth - other, [0.025, 0.975])) / exact), 3)
        for other in (estimate, seen.of_fold_fits[:, SUBJECT])
    )
    tables: dict[Use, Any] = {"interval": INTERVALS, "difference": DIFFERENCES, "test": TESTS}
    kept, misled = seen.kept & seen.assumed, seen.kept & ~seen.assumed
    p = choose(TESTS, seen.example)[0].compute(seen.pairs).reshape(len(truth), -1)
    share = round(design.training_share, 2)
    return Sheet(
        estimator,
        rate,
        scheme(design),
        seen.example.aspect,
        Range(design.units, design.splits, share, design.stratified, design.grouped),
        kept=int(kept.sum()),
        withdrawn=int((~seen.kept & ~seen.outsized).sum()),
        outsized=int(seen.outsized.sum()),
        misled=int(misled.sum()),
        true_rate=round(float(truth.mean()), 4),
        needed=needed,
        apart=apart,
        twins=int((p[kept][:, OPPONENTS == TWIN] <= 0.05).sum()),
        to_rows=round(float(exact / (on_rows[1] - on_rows[0]).mean()), 3),
        defaults={use: choose(table, seen.example)[0].name for use, table in tables.items()},
        tallies={name: _tally(outcomes, kept, misled) for name, outcomes in by_name.items()},
    )


def _tally(by_level: list[_Outcome], kept: Mask, misled: Mask) -> Tally:
    _, failed, learners, merit = by_level[LEVELS.index(0.95)]
    return Tally(
        tuple(int(each.failed[kept].sum(axis=0).max()) for each in by_level),
        of_learners=int(failed[kept].sum(axis=0)[learners].max()),
        in_all=int(failed.sum(axis=0).max()),
        misled=int(failed[misled].sum(axis=0).max()),
        merit=None if merit is None else round(float(merit), 4),
    )


def _studied(table: Mapping[str, Method[Any]], seen: Observations) -> Iterator[Method[Any]]:
    """On rates by class and weighted ones, only those that are or were a default."""
    losses = seen.example
    default, refits = choose(table, losses)[0], losses.trials.design.traits.resamples
    for method in table.values():
        wanted = losses.aspect == "error" or method is default or (method.adapts and refits)
        if wanted and method.applies(losses):
            yield method


def _cases(
    table: Mapping[str, Method[Any]], seen: Observations
) -> Iterator[tuple[str, Method[Any], Observations]]:
    """Each method by the name of its tallies. One that reads probes is tried without them too."""
    for method in _studied(table, seen):
        yield method.name, method, seen
        if method.reads_probes and seen.pairs.spread:
            yield method.name + FOLD_FITS, method, seen.without_probes()


def _misses(limits: Limits, truth: Floats) -> tuple[Mask, Mask]:
    """Where the truth is below the lower limit, and above the upper. No limit is no miss."""
    low, high = (limit.reshape(truth.shape) for limit in limits)
    return truth < low - _ROUNDING, truth > high + _ROUNDING


def _among(seen: Observations, classifiers: Ints) -> tuple[Evidence, Floats]:
    """The evidence of some classifiers of each sample, and the truth about them."""
    places = np.arange(len(seen.truth))[:, None] * seen.truth.shape[1] + classifiers
    return taken(seen.pairs.evidence, places.ravel()), seen.truth.take(places)


def _of_rates(given: Observations, exact: float) -> Iterator[_Outcome]:
    estimates = given.pairs.evidence.estimate.reshape(given.truth.shape)
    learners = _TRIED != BASELINE
    for name, method, seen in _cases(INTERVALS, given):
        evidence, truth = _among(seen, _TRIED)
        winner, winning = _among(seen, estimates.argmin(axis=1, keepdims=True))
        for delta in 1 - np.array(LEVELS):
            low, high = method.compute(evidence, delta / 2)
            width = (high - low)[:: len(_TRIED)].mean() / exact
            failed = np.logical_or(*_misses((low, high), truth))
            yield _Outcome(f"interval {name}", failed, learners, width)
            alone = (method.one_sided or method.compute)(evidence, delta)
            yield _Outcome(f"limit {name}", np.hstack(_misses(alone, truth)), np.tile(learners, 2))
            if seen.example.aspect == "error":
                joint = method.compute(winner, delta / 2 / estimates.shape[1])
                failed = np.logical_or(*_misses(joint, winning))
                yield _Outcome(f"winner {name}", failed, np.array([True]))


def _of_differences(given: Observations) -> Iterator[_Outcome]:
    learners = OPPONENTS != BASELINE
    for name, method, seen in _cases(DIFFERENCES, given):
        for delta in 1 - np.array(LEVELS):
            both = _misses(method.compute(seen.pairs, delta / 2), seen.gaps)
            yield _Outcome(f"difference {name}", np.logical_or(*both), learners)
            alone = _misses((method.one_sided or method.compute)(seen.pairs, delta), seen.gaps)
            yield _Outcome(f"difference_limit {name}", np.hstack(alone), np.tile(learners, 2))


def _of_tests(given: Observations) -> Iterator[_Outcome]:
    estimate = given.pairs.difference.reshape(len(given.truth), -1)
    # Any pair: naming the wrong one as the better fit. The twins, unless the test is about the very
    # fits that were tested: also naming the right one where most of its lead is luck.
    for name, method, seen in _cases(TESTS, given):
        twins = (OPPONENTS == TWIN) & (seen.of_shipped and not seen.example.trials.design.one_fit)
        p = method.compute(seen.pairs).reshape(estimate.shape)
        gaps = seen.typical_gaps if method.of_typical_group else seen.gaps
        for delta in 1 - np.array(LEVELS):
            rejected = p <= delta
            power = (rejected & (estimate < 0))[:, OPPONENTS == WEAK].mean()
            false = rejected & (estimate * gaps <= twins * estimate**2 / 2)
            yield _Outcome(f"test {name}", false, OPPONENTS != BASELINE, power)
