"""What classifiers predict on each of many splits, sharing all the work that can be shared."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from bounds.data.dataset import Dataset
from bounds.estimators.split import Split
from bounds.families import models
from bounds.families.family import Model, Training
from bounds.families.preprocessing import Preprocessing, RawColumns
from bounds.fitting.classifier import Classifier
from bounds.fitting.fitted import fit_model, nothing_to_learn, preparation, prepare, weighted
from bounds.fitting.job import FitFailure, Job, Outcome, sparing_the_run, tested_rows, watched
from bounds.fitting.reweighting import reweighted
from bounds.metrics.prediction import Prediction
from bounds.stats.arrays import Floats

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class PreparedSplit:
    """A split's training rows and tested rows, preprocessed."""

    preprocessing: Preprocessing | RawColumns
    training: Training
    queries: Floats


class PreparedSplits:
    """Keeps preprocessed splits of one data set for the next classifier, while there is room."""

    def __init__(self, room: int = 0) -> None:
        self._room = room  # in bytes
        self._kept: dict[Hashable, PreparedSplit] = {}

    def get(
        self, classifier: Classifier, dataset: Dataset, split: Split, seed: int
    ) -> PreparedSplit:
        train = split.training_rows(len(dataset))
        key = (
            preparation(classifier),
            seed,
            train.tobytes(),
            split.test.tobytes(),
            split.on_test_file,
        )
        if key in self._kept:
            return self._kept[key]
        preprocessing, training = prepare(classifier, dataset.take(train), seed)
        prepared = PreparedSplit(
            preprocessing, training, preprocessing.apply(tested_rows(dataset, split))
        )
        size = 8 * (training.x.size + prepared.queries.size + 3 * len(dataset))
        if size <= self._room:
            self._room -= size
            self._kept[key] = prepared
        return prepared


def predict_untuned(
    classifiers: Sequence[Classifier], job: Job, prepared: PreparedSplits | None = None
) -> list[Outcome]:
    """The outcomes of classifiers that have no candidates."""
    outcomes = [Outcome(classifier) for classifier in classifiers]
    prepared = prepared or PreparedSplits()
    for alike in _grouped(outcomes, lambda each: preparation(each.classifier)):
        for grid in _grids(alike) if job.fast else ():
            if grid[0].classifier.family.takes_reweighted:
                _reweighted_splits(grid, job)
            elif len(job.splits) - len(job.probed) > 1:
                _across_splits(grid, job)
        for index, split in enumerate(job.splits):
            pending = [o for o in alike if o.failure is None and index not in o.predictions]
            if not pending:
                continue
            with watched(pending):
                part = prepared.get(pending[0].classifier, job.dataset, split, job.seed)
            if pending[0].failure is None:
                _one_split(pending, part, index, job)
    return outcomes


def predict_inner(candidates: Sequence[Classifier], job: Job) -> list[Prediction]:
    """Each one's pooled prediction, within another fit, which gets their warnings and failures."""
    found = []
    for outcome in predict_untuned(candidates, job):
        if outcome.failure is not None:
            choice = outcome.classifier.choice
            doing = f"tuning, with {choice}" if choice else "setting the threshold"
            raise FitFailure(f"{outcome.failure} (while {doing})")
        for message in outcome.warnings:
            warnings.warn(message, stacklevel=1)
        found.append(outcome.pooled())
    return found


def _across_splits(grid: list[Outcome], job: Job) -> None:
    first, dataset = grid[0].classifier, job.dataset
    used = range(len(dataset.columns)) if first.features is None else first.features
    x = dataset.x.take(used, axis=1)
    if (
        first.class_weight is not None
        or (job.scored and not first.family.scores_across_splits)
        or any(split.on_test_file for split in job.splits)
        or any(dataset.columns[j].categories is not None for j in used)
        or np.isnan(x).any()
    ):
        return
    unscaled = Training(x, dataset.y, len(dataset.classes), job.seed, np.zeros(len(x), dtype=bool))
    settings = [each.classifier.settings for each in grid]
    places = [index for index in range(len(job.splits)) if index not in job.probed]
    splits = [job.splits[index] for index in places]
    found = _attempt(
        grid, lambda: first.family.predict_across(settings, unscaled, first.scale, splits)
    )
    for outcome, by_split in zip(grid, found or (), strict=False):
        said = zip(places, by_split, strict=True)
        outcome.predictions = {index: each for index, each in said if each is not None}


def _reweighted_splits(grid: list[Outcome], job: Job) -> None:
    first, settings = grid[0].classifier, [each.classifier.settings for each in grid]

    def fast_path() -> list[tuple[Outcome, int, Prediction | None]]:
        probes = dict.fromkeys(job.probed, job.probes) if job.probed else {}
        return [
            (outcome, index, prediction)
            for places, parts in reweighted(first, job.dataset, job.splits, probes, job.scored)
            for outcome, by_split in zip(
                grid, first.family.predict_reweighted(settings, parts) or (), strict=False
            )
            for index, prediction in zip(places, by_split, strict=False)
        ]

    for outcome, index, prediction in _attempt(grid, fast_path) or ():
        if prediction is not None:
            outcome.record_with_probes(index, prediction, job)


def _one_split(alike: list[Outcome], part: PreparedSplit, index: int, job: Job) -> None:
    if job.fast and not nothing_to_learn(part.training):
        for grid in _grids(alike):
            _across_grid(grid, part, index, job)
    pending = [each for each in alike if index not in each.predictions]
    rows = replace(part.training, shared={}) if job.fast and len(pending) > 1 else part.training
    for same_fit in _grouped(pending, _fit_key if job.fast else id):
        with watched(same_fit):
            first, classes = same_fit[0].classifier, part.training.classes
            model = fit_model(first, weighted(rows, first))
            said = _decisions(same_fit, model, part.queries, classes, job.scored)
            for outcome, prediction in zip(same_fit, said, strict=True):
                outcome.predictions[index] = prediction
            if index in job.probed:
                with sparing_the_run():
                    probes = part.preprocessing.apply(job.probes)
                    said = _decisions(same_fit, model, probes, classes, job.scored)
                    for outcome, prediction in zip(same_fit, said, strict=True):
                        outcome.probes[index] = prediction


def _across_grid(grid: list[Outcome], part: PreparedSplit, index: int, job: Job) -> None:
    first, settings = grid[0].classifier, [each.classifier.settings for each in grid]
    if not first.family.shares_work:
        return
    rows = weighted(part.training, first)

    def fast_path() -> list[Prediction | None]:
        queries = part.queries
        if index in job.probed:
            queries = np.vstack([queries, part.preprocessing.apply(job.probes)])
        return first.family.predict_grid(settings, rows, queries)

    for outcome, prediction in zip(grid, _attempt(grid, fast_path) or (), strict=False):
        if prediction is not None:
            outcome.record_with_probes(index, prediction, job)


def _decisions(
    same_fit: list[Outcome], model: Model, queries: Floats, classes: int, scored: bool
) -> list[Prediction]:
    """Of classifiers that share a model, each by its own threshold if they have any."""
    first = same_fit[0].classifier
    if first.threshold is None or first.metric.positive is None:
        return [models.predict(model, queries, classes, scored)] * len(same_fit)
    ranked = models.rank(model, queries, classes)
    return [
        ranked.cut(each.classifier.threshold or 0.0, first.metric.positive) for each in same_fit
    ]


def _attempt(grid: list[Outcome], fast_path: Callable[[], T]) -> T | None:
    """A fast path that warns or fails is dropped: the plain one finds whose fault that is."""
    trial, result = Outcome(grid[0].classifier), None
    with watched([trial]):
        result = fast_path()
    for outcome in grid:
        outcome.seconds += trial.seconds / len(grid)
    return None if trial.warnings else result


def _grids(alike: Iterable[Outcome]) -> list[list[Outcome]]:
    """Groups that differ only in their family's settings, and decide by the model alone."""
    plain = [each for each in alike if each.classifier.threshold is None]
    return _grouped(plain, lambda each: (each.classifier.family.name, each.classifier.class_weight))


def _fit_key(outcome: Outcome) -> Hashable:
    """Classifiers that differ only in their threshold share a fit."""
    classifier = outcome.classifier
    if classifier.threshold is None:
        return id(outcome)
    return classifier.family.name, repr(classifier.settings), classifier.class_weight


def _grouped(
    outcomes: Iterable[Outcome], key: Callable[[Outcome], Hashable]
) -> list[list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome)].append(outcome)
    return list(groups.values())
