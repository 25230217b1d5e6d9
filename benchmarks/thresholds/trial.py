"""One case: many samples, the product's rule on each, and the true rates of what it would ship.

The fits are the quick ones of the calibration study. A test holds them to the product's own.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.calibration import quick
from benchmarks.calibration.populations import draw
from benchmarks.calibration.quick.job import Ask, Job, padded
from benchmarks.thresholds.cells import Case
from bounds.data.dataset import Dataset
from bounds.data.load import load_dataset
from bounds.data.source import Source
from bounds.estimators.split import Split
from bounds.fitting import predicting
from bounds.fitting.classifier import Classifier
from bounds.fitting.codes import as_if_new
from bounds.fitting.fitted import fit_untuned
from bounds.fitting.job import Job as FittingJob
from bounds.fitting.requirement import RateLimits, Side, inner_splits, set_aside, tested
from bounds.fitting.thresholds import HeldOut, asking_all, cheapest, place
from bounds.metrics.cut import Cut
from bounds.metrics.error import Error
from bounds.stats.arrays import Floats
from bounds.stats.seeds import generator

OTHER_LEVELS = (0.9, 0.99)


def population(case: Case, data: Path) -> Dataset:
    """A finite table, so that a rate on all of it is the true rate. Class 1 is positive."""
    if isinstance(case.population, str):
        table = load_dataset(Source(builtin=case.population), data)
        return replace(table, y=(table.y == table.counts.argmin()).astype(np.int64), positive=1)
    table = case.population.table(200, generator(0, f"thresholds: {case}"), data)
    width = len(table.columns) // 3
    return replace(table, x=table.x[:, :width].copy(), columns=table.columns[:width], positive=1)


def samples(case: Case, table: Dataset) -> Iterator[tuple[int, Dataset]]:
    rng = generator(1, f"thresholds: {case}")
    for seed in range(case.samples):
        if isinstance(case.size, int):
            yield seed, draw(table, case.size, rng)
        else:
            drawn = (
                rng.choice(np.flatnonzero(table.y == 1 - c), n) for c, n in enumerate(case.size)
            )
            yield seed, table.take(np.concatenate(list(drawn)))


def classifier_of(case: Case, table: Dataset, guarantee: bool = False) -> Classifier:
    """As a config would resolve it."""
    sides = Side("miss_rate", case.miss, 1, 1), Side("false_alarm_rate", case.false_alarm, 0, -1)
    plain = case.learner.on(tuple(range(len(table.columns))))
    sharing = 1 if guarantee else len(plain.candidates) or 1
    requirement = RateLimits(tuple(s for s in sides if s.limit), guarantee, candidates=sharing)
    keys = {"requirement": requirement, "metric": Error(positive=1)}
    return replace(plain, **keys, candidates=tuple(replace(c, **keys) for c in plain.candidates))


def cuts(
    classifier: Classifier, rows: Dataset, seed: int, table: Dataset
) -> tuple[dict[str, Cut], Floats]:
    """The product's cut and others by name, where rows suffice; and the table's scores."""
    requirement, chosen = classifier.requirement, classifier
    aside = set_aside(requirement, rows, seed) & requirement.guarantee
    seen = rows.take(np.flatnonzero(~aside))
    if classifier.candidates:
        splits = inner_splits(seen, seed, classifier.inner_folds, 1)
        tried = [_scored(each, seen, splits, seed) for each in classifier.candidates]
        chosen = classifier.candidates[cheapest(requirement, seen, tried)]
    scores = _scores(chosen, seen, np.vstack([rows.x, table.x]), seed)
    own, of_table = scores[: len(rows)], scores[len(rows) :]
    if requirement.guarantee:
        ways = {"aside": (requirement, HeldOut(np.flatnonzero(aside), own[aside], False))}
    else:
        setting, splits = asking_all(requirement, rows, seed)
        by_fit = _scored(chosen, rows, splits, seed).scores.reshape(len(splits), -1)
        renewed = as_if_new(rows, setting, seed)
        more = [] if renewed is None else [_scores(chosen, seen, renewed, seed)]
        guarded = HeldOut.worst(rows, setting, np.vstack([by_fit, own[setting], *more]), False)
        unseen = np.argmin([np.isin(setting, split.train) for split in splits], axis=0)
        plain = replace(guarded, scores=by_fit[unseen, np.arange(len(setting))])
        ways = {"default": (requirement, guarded), "plain": (requirement, plain)}
        for level in () if classifier.candidates else OTHER_LEVELS:
            ways[f"{level:.0%}"] = replace(requirement, confidence=level), guarded
    found = {}
    for name, (asked, said) in ways.items():
        cut, sides = place(asked, rows, replace(said, probabilities=_are_probabilities(scores)))
        if all(
            got.units >= asked.needs(side) for side, got in zip(asked.sides, sides, strict=True)
        ):
            found[name] = cut
    return found, of_table


def outcomes(case: Case, data: Path) -> dict[str, Floats]:
    """By way of cutting, for each sample that it accepts: if a limit is exceeded, and the price."""
    table, found = population(case, data), defaultdict(list)
    both = [classifier_of(case, table, guarantee) for guarantee in (False, True)]
    for seed, rows in samples(case, table):
        for classifier in both:
            own, scores = cuts(classifier, rows, seed, table)
            for name, cut in own.items():
                rates = true_rates(cut, scores, table)
                over = rates[0] > (case.miss or 1) or rates[1] > (case.false_alarm or 1)
                found[name].append((seed, over, rates[price_place(case)]))
    return {name: np.array(each, dtype=float) for name, each in found.items()}


def true_rates(cut: Cut, scores: Floats, table: Dataset) -> tuple[float, float, float]:
    """Of misses, false alarms and referrals."""
    passed, flagged = scores < cut.negative_below, scores >= cut.positive_from
    return passed[table.y == 1].mean(), flagged[table.y == 0].mean(), np.mean(~passed & ~flagged)


def price_place(case: Case) -> int:
    return 2 if case.miss and case.false_alarm else 1 if case.miss else 0


def _are_probabilities(scores: Floats) -> bool:
    return bool(scores.min() >= 0 and scores.max() <= 1)


def _is_quick(classifier: Classifier) -> bool:
    """The product's own logistic regression is batched already."""
    return classifier.family.name != "logistic"


def _scores(classifier: Classifier, rows: Dataset, queries: Floats, seed: int) -> Floats:
    if not _is_quick(classifier):
        return fit_untuned(classifier, rows, seed).ranking(queries).score(1)
    job = Job(rows, [np.arange(len(rows))], [Ask(np.array([0]), queries[None])], seed)
    return quick.answers([classifier], job)[0][0].scores[0, 1].astype(float)


def _scored(classifier: Classifier, rows: Dataset, splits: Sequence[Split], seed: int) -> HeldOut:
    """The tested rows, split after split."""
    if not _is_quick(classifier):
        (said,) = predicting.predict_inner([classifier], FittingJob(rows, splits, seed))
        return HeldOut(tested(splits), said.score(1), said.probabilities)
    asked, real = padded([split.test for split in splits])
    trains = [split.training_rows(len(rows)) for split in splits]
    job = Job(rows, trains, [Ask(np.arange(len(splits)), rows.x[asked])], seed)
    scores = quick.answers([classifier], job)[0][0].scores[:, 1][real].astype(float)
    return HeldOut(tested(splits), scores, _are_probabilities(scores))
