"""From the cached predictions to what the product's methods know, by the product's own code."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass, replace
from typing import TypeVar

import numpy as np

from benchmarks.calibration import cache
from benchmarks.calibration.cache import Arrays
from benchmarks.calibration.fits import Simulation, describe, path_of
from benchmarks.calibration.learners import BASELINE, RIVAL, SUBJECT, TWIN, WEAK
from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split
from bounds.fitting.probes import stand_ins
from bounds.inference import basis
from bounds.inference.evidence import Pairs
from bounds.inference.losses import Losses
from bounds.inference.reasons import Why
from bounds.inference.refits import Probed
from bounds.inference.statements import obstacle
from bounds.inference.trials import Trials
from bounds.metrics.balanced_error import BalancedError
from bounds.metrics.cost import CostPerRow
from bounds.metrics.metric import Costs
from bounds.stats.arrays import Floats, Ints, Mask
from bounds.stats.groups import FAR_LARGER
from bounds.stats.spread import Spread

T = TypeVar("T")

OPPONENTS = np.array([TWIN, WEAK, RIVAL, BASELINE])  # of the subject


@dataclass(frozen=True, eq=False)
class Observations:
    """One rate under one estimator in many samples."""

    example: Losses  # of the first sample; it tells which methods apply
    pairs: Pairs  # the subject against its opponents, with the evidence of sample after sample
    truth: Floats  # samples by classifiers, on the scale of the evidence
    of_fold_fits: Floats  # likewise, the truth about the fits on the splits, on average
    kept: Mask  # the samples that the product does not declare beyond any method
    outsized: Mask  # of the others, those in which a few groups are far larger than the rest
    assumed: Mask  # no group of the population is far larger than the sample's largest
    typical: Floats  # samples by 2 by classifiers: both truths in the typical group
    of_shipped: bool = True  # else `truth` is about the fold fits

    @property
    def gaps(self) -> Floats:
        """The truth about the pairs: samples by opponents."""
        return self.truth[:, [SUBJECT]] - self.truth[:, OPPONENTS]

    @property
    def typical_gaps(self) -> Floats:
        truth = self.typical[:, 0 if self.of_shipped else 1]
        return truth[:, [SUBJECT]] - truth[:, OPPONENTS]

    def without_probes(self) -> "Observations":
        """As of folds that were fitted elsewhere, about which fits any statement then is."""
        pairs = self.pairs
        evidence = replace(
            pairs.evidence, spread=_unprobed(pairs.evidence.spread), columns=0, crowded=False
        )
        pairs = replace(pairs, evidence=evidence, spread=_unprobed(pairs.spread))
        return replace(self, pairs=pairs, truth=self.of_fold_fits, of_shipped=False)


def _unprobed(spread: Spread) -> Spread:
    nothing = np.zeros_like(spread.shift)
    return replace(
        spread,
        **dict.fromkeys(
            ("on_probes", "apart", "shift", "unlike", "easier", "skew", "probed"), nothing
        ),
    )


# By the estimator in words, and the name of the rate.
Observed = dict[tuple[str, str], Observations]


def observe(simulation: Simulation, estimator: Estimator, batches: int) -> Observed:
    cell, folder, parts = simulation.cell, simulation.folder, defaultdict(list)
    for batch in range(batches):
        samples = cache.load(
            path_of(folder, cell, None, batch),
            *("seed", "y", "groups", "time", "parents", "probes", "population", "right"),
            *("typical error", "probe scores"),
        )
        fits = cache.load(
            path_of(folder, cell, estimator, batch), "predicted", "probes", "right", "typical error"
        )
        folds = cache.load(path_of(folder, cell, cell.estimators[0], batch), "probes")
        for sample, own, stand_in in zip(samples, fits, folds, strict=True):
            assumed = "groups" not in sample or (
                np.bincount(sample["groups"]).max() * FAR_LARGER >= simulation.largest_group
            )
            for name, found in _observations(
                estimator, sample, own, stand_in["probes"], simulation
            ):
                if name[0] != describe(estimator) and name[0] in map(describe, cell.estimators):
                    continue  # the cell runs a single cv itself, with a truth of its own
                found = replace(found, assumed=np.array([assumed]))
                if name in parts:
                    found = replace(found, example=parts[name][0].example)  # frees its arrays
                parts[name].append(found)
    return {name: _stacked(found) for name, found in parts.items()}


def _observations(
    planned: Estimator, sample: Arrays, fits: Arrays, on_folds: Ints, simulation: Simulation
) -> Iterator[tuple[tuple[str, str], Observations]]:
    y, groups, time = (
        sample[name].astype(np.int64) if name in sample else None
        for name in ("y", "groups", "time")
    )
    population, names = sample["population"], [""] * len(sample["right"])
    classes = tuple(map(str, range(len(population))))
    outline = simulation.outline(y, groups, time)
    rows, seed = Sample(y, classes, groups, time), int(sample["seed"])
    every, probed = planned.splits(rows, seed), ["fold_fits"] * len(names)
    unprobed = simulation.unprobed(sample)
    if planned.traits.resamples:
        of_probes = y[sample["parents"][:, 0]]
        on_probes = on_folds if stand_ins(every, rows, seed) else fits["probes"]
        said = zip(on_probes, sample["probes"], strict=True)
        probed = [
            "unprobed_fits" if lacks else Probed(truth=of_probes, by_fits=a, by_shipped=b)
            for (a, b), lacks in zip(said, unprobed, strict=True)
        ]
    of_fold_fits = 1 - fits["right"] / population
    truth = of_fold_fits if planned.traits.one_fit else 1 - sample["right"] / population
    typical = [
        each["typical error"]
        for each in (fits if planned.traits.one_fit else sample, fits)
        if "typical error" in each
    ]
    for stated, of_folds in ((truth, of_fold_fits), typical or (truth, truth)):
        stated[unprobed] = of_folds[unprobed]
    for estimator, splits, predicted in _views(planned, every, fits["predicted"]):
        trials = Trials.from_splits(estimator.name, estimator.model_dump(), splits, outline)
        # A single cv borrows the truth of all five shuffles, but the baseline's own is known.
        guessed = predicted[BASELINE, trials.main][
            np.diff(trials.split[trials.main], prepend=-1) > 0
        ]
        of_fold_fits[BASELINE] = 1 - np.bincount(guessed, minlength=len(classes)) / len(guessed)
        for rate, losses in _rates(
            Losses.from_predictions(trials, names, predicted).with_probes(probed)
        ):
            if not obstacle(losses):
                found = _observed(
                    losses,
                    np.array([truth, of_fold_fits, *(typical or (truth, of_fold_fits))]),
                    population,
                )
                yield (describe(estimator), rate), found


def _views(
    estimator: Estimator, splits: list[Split], predicted: Ints
) -> Iterator[tuple[Estimator, list[Split], Ints]]:
    """The estimator, and for a repeated cv also its first shuffle alone."""
    yield estimator, splits, predicted
    if estimator.name == "cv" and estimator.repeats == 5:
        kept = [split.role == "half" or split.repeat == 0 for split in splits]
        first = [split for split, keep in zip(splits, kept, strict=True) if keep]
        trials = np.repeat(kept, [len(split.test) for split in splits])
        yield estimator.model_copy(update={"repeats": 1}), first, predicted[:, trials]


def _rates(losses: Losses) -> Iterator[tuple[str, Losses]]:
    classes = len(losses.trials.outline.classes)
    yield "error", losses
    yield "commonest class", losses.of_class(0)
    yield "rarest class", losses.of_class(classes - 1)
    yield "balanced error", losses.by(BalancedError())
    if classes == 2:
        yield "cost", losses.by(CostPerRow(positive=1, costs=Costs(miss=5, false_alarm=1)))


def _observed(losses: Losses, truths: Floats, population: Ints) -> Observations:
    weights = losses.class_weights
    if losses.uses_class_shares:
        weights = losses.metric.class_weights(population)
    rates = (truths @ weights / losses.scale)[None]
    refused = np.count_nonzero(losses.trials.class_units) < 2  # as `run` refuses one class
    doubt = basis.beyond_any_method(losses)
    return Observations(
        losses,
        losses.pairs(np.full(len(OPPONENTS), SUBJECT), OPPONENTS),
        truth=rates[:, 0],
        of_fold_fits=rates[:, 1],
        typical=rates[:, 2:],
        kept=np.array([not refused and doubt is None]),
        outsized=np.array([doubt is Why.OUTSIZED_GROUP]),
        assumed=np.array([True]),
    )


def _stacked(parts: list[Observations]) -> Observations:
    """The samples of all these, one after another."""
    pairs = _joined([part.pairs for part in parts])
    first = np.repeat(np.arange(len(parts)) * parts[0].truth.shape[1], len(OPPONENTS))
    return Observations(
        parts[0].example,
        replace(pairs, a=pairs.a + first, b=pairs.b + first),
        *(
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("truth", "of_fold_fits", "kept", "outsized", "assumed", "typical")
        ),
    )


def _joined(values: list[T]) -> T:
    if isinstance(values[0], np.ndarray):
        return np.concatenate(values)
    if not is_dataclass(values[0]):
        return values[0]
    names = values[0].__dataclass_fields__
    return replace(values[0], **{n: _joined([getattr(each, n) for each in values]) for n in names})


def taken(value: T, places: Ints) -> T:
    """These places on the first axis of every array within a value."""
    if isinstance(value, np.ndarray):
        return value[places]
    if not is_dataclass(value):
        return value
    return replace(
        value, **{n: taken(getattr(value, n), places) for n in value.__dataclass_fields__}
    )
