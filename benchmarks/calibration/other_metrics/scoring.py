"""Apply the product's methods to what was observed, and count how often they are wrong."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec
import numpy as np

from benchmarks.calibration.cache import Arrays
from benchmarks.calibration.cell import SEED
from benchmarks.calibration.fits import Simulation, describe
from benchmarks.calibration.learners import BASELINE, SUBJECT, TWIN, WEAK
from benchmarks.calibration.observing import OPPONENTS
from benchmarks.calibration.other_metrics.observing import CLASSIFIERS, MOMENTS, studied
from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample
from bounds.inference import study
from bounds.inference.evidence import Evidence, Pairs
from bounds.inference.losses import Losses
from bounds.inference.methods.table import DIFFERENCES, INTERVALS, TESTS
from bounds.inference.study import FOLD_FITS, LEVELS, Range
from bounds.inference.trials import Trials
from bounds.stats.arrays import Floats, Mask
from bounds.stats.limits import Limits
from bounds.stats.moments import Moments, PairMoments
from bounds.stats.seeds import generator

_TRIED = [SUBJECT, WEAK, BASELINE]
_OF_PROBES = (
    "on_probes",
    "apart",
    "shift",
    "drift",
    "differ",
    "unlike",
    "easier",
    "skew",
    "untied",
)
_ROUNDING = 1e-9


class Failures(msgspec.Struct, frozen=True, array_like=True):
    """Of one use of one method, for the classifier, pair or side that fares worst."""

    by_level: tuple[int, ...]
    merit: float | None  # at 95%: the subject's mean width, or a test's power


class MetricSheet(msgspec.Struct, frozen=True):
    """All that was found for one metric in one cell under one estimator."""

    estimator: str
    topic: str  # the metric, as the product files it
    scheme: str
    design: Range
    kept: int  # the samples in which the product vouches for a statement about the subject
    true_loss: float
    tallies: dict[str, Failures]  # by use and method


def score(
    simulation: Simulation, estimator: Estimator, observed: dict[str, Arrays]
) -> Iterator[MetricSheet]:
    """Every use of every method that applies, at every level."""
    example = _example(simulation, estimator)
    design, plain = example.trials.design, example.evidence
    share = round(design.training_share, 2)
    for metric in studied(len(simulation.table.classes)):
        losses, seen = example.by(metric), observed.get(metric.name)
        if seen is None or not len(seen["truth"]):
            continue
        tallies = dict(_tallies(losses, plain, seen, ""))
        if not np.isnan(seen["of_fold_fits"]).all():
            unprobed = {name: 0 * seen[name] for name in _OF_PROBES}
            blind = seen | unprobed | {"truth": seen["of_fold_fits"]}
            if study.scheme(design) == "loo":  # only the probes show how alike two are
                blind["pair alike"] = 0 * seen["pair alike"]
            tallies |= _tallies(losses, replace(plain, columns=0, crowded=False), blind, FOLD_FITS)
        yield MetricSheet(
            describe(estimator),
            study.topic(losses),
            study.scheme(design),
            Range(design.units, design.splits, share, design.stratified, design.grouped),
            len(seen["truth"]),
            round(float(seen["truth"][:, SUBJECT].mean()), 4),
            tallies,
        )


def _example(simulation: Simulation, estimator: Estimator) -> Losses:
    """Any sample tells which methods apply, and what they know of the splits."""
    cell = simulation.cell
    rows = cell.population.sample(simulation.table, cell.units, generator(SEED, cell.name, 0))
    splits = estimator.splits(Sample(rows.y, rows.classes, rows.groups, rows.time), SEED)
    outline = simulation.outline(rows.y, rows.groups, rows.time)
    main = [each for each in splits if each.role == "main"]
    trials = Trials.from_splits(estimator.name, estimator.model_dump(), main, outline)
    return replace(Losses.from_predictions(trials, [""], trials.truth[None]), refits=())


def _evidence(losses: Losses, plain: Evidence, seen: Arrays, classifiers: list[int]) -> Evidence:
    """Of these classifiers, sample after sample."""

    def own(name: str) -> Floats:
        return seen[name][:, classifiers].reshape(-1, *seen[name].shape[2:])

    moments = Moments(
        **{name: own(name) for name in MOMENTS},
        ranks=losses.metric.ranks,
        by_shares=losses.metric.uses_class_shares,
    )
    return replace(plain, **{n: own(n) for n in ("estimate", "guesses", "chance")}, moments=moments)


def _tallies(
    losses: Losses, plain: Evidence, seen: Arrays, about: str
) -> Iterator[tuple[str, Failures]]:
    truth, samples, deltas = seen["truth"], len(seen["truth"]), 1 - np.array(LEVELS)
    first, gaps = (
        np.arange(samples)[:, None] * CLASSIFIERS,
        truth[:, [SUBJECT]] - truth[:, OPPONENTS],
    )
    pairs = Pairs(
        _evidence(losses, plain, seen, list(range(CLASSIFIERS))),
        (first + SUBJECT).repeat(len(OPPONENTS)),
        (first + OPPONENTS).ravel(),
        np.empty(0),
        moments=PairMoments(*(seen[f"pair {n}"].ravel() for n in ("variance", "delong", "alike"))),
    )

    def serving(table):
        return (m for m in table.values() if m.applies(losses) and (m.reads_probes or not about))

    for table, both, alone, given, true in (
        (INTERVALS, "interval", "limit", _evidence(losses, plain, seen, _TRIED), truth[:, _TRIED]),
        (DIFFERENCES, "difference", "difference_limit", pairs, gaps),
    ):
        for method in serving(table):
            found = [method.compute(given, delta / 2) for delta in deltas]
            low, high = found[LEVELS.index(0.95)]
            failed = [np.logical_or(*_misses(each, true)) for each in found]
            width = np.nanmean((high - low)[:: true.shape[1]])
            yield f"{both} {method.name}{about}", _count(failed, width)
            if method.basis != "textbook":  # the others are there to be compared with
                found = [(method.one_sided or method.compute)(given, delta) for delta in deltas]
                failed = [np.hstack(_misses(each, true)) for each in found]
                yield f"{alone} {method.name}{about}", _count(failed)
    # Any pair: naming the wrong one as the better fit. The twins: naming either, unless their
    # shipped fits truly differ by half of what was seen, or the test is about the tested fits.
    estimate = pairs.difference.reshape(gaps.shape)
    twins = (OPPONENTS == TWIN) & (not about and not losses.trials.design.one_fit)
    for method in serving(TESTS):
        p = method.compute(pairs).reshape(gaps.shape)
        power = ((p <= 0.05) & (estimate < 0))[:, OPPONENTS == WEAK].mean()
        false = [(p <= delta) & (estimate * gaps <= twins * estimate**2 / 2) for delta in deltas]
        yield f"test {method.name}{about}", _count(false, power)


def _misses(limits: Limits, truth: Floats) -> tuple[Mask, Mask]:
    """Where the truth is below the lower limit, and above the upper. No limit is no miss."""
    low, high = (limit.reshape(truth.shape) for limit in limits)
    return truth < low - _ROUNDING, truth > high + _ROUNDING


def _count(failed: list[Mask], merit: float | None = None) -> Failures:
    by_level = tuple(int(each.sum(axis=0).max()) for each in failed)
    return Failures(by_level, None if merit is None else round(float(merit), 4))
